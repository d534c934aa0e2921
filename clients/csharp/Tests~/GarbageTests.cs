using System;
using System.Threading;
using Throng.Generated.Track;

namespace Throng.Tests
{
    internal static class GarbageTests
    {
        private const int WindowsMax = 4;
        private const int CountPerWindow = 10;

        private enum Work
        {
            Update,
            Event,
            Message,
            Input,
            Step,
            Correction,
        }

        /// <summary>The first windows may fill caches. Garbage from any of the work would show in every window.</summary>
        public static void ASteadyFrameAllocatesNothing()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            int[] counts = new int[(int)Work.Correction + 1];
            Check.That(GC.GetAllocatedBytesForCurrentThread() > before, "the runtime counts even one small array");

            using TrackClient client = Clients.Joined();
            client.SpawnCrate();
            Subscribe(client, counts);
            long allocated = -1;
            for (int window = 0; window < WindowsMax && allocated != 0; window++)
            {
                Array.Clear(counts, 0, counts.Length);
                before = GC.GetAllocatedBytesForCurrentThread();
                while (client.IsJoined && Array.Exists(counts, count => count < CountPerWindow))
                {
                    client.Timeline = counts[(int)Work.Event] % 8 < 4 ? Timeline.Extrapolated : Timeline.Interpolated;
                    client.Update();
                    Draw(client);
                    Thread.Sleep(5);
                }
                allocated = GC.GetAllocatedBytesForCurrentThread() - before;
            }
            Check.Equal((true, 0L), (client.IsJoined, allocated));
        }

        private static void Subscribe(TrackClient client, int[] counts)
        {
            byte[] message = { 1, 2, 3 };
            client.RunnerUpdated += runner => counts[(int)Work.Update] += runner.HasChanged(RunnerField.Age) ? 1 : 0;
            client.Me().Updated += () => Check.That(client.Me().Age > 0);
            client.Beat += beat => counts[(int)Work.Event] += beat.Note == "steady" ? 1 : 0;
            client.MessageReceived += (channel, bytes) => counts[(int)Work.Message] += bytes.Length == 3 ? 1 : 0;
            client.Reconciled += (tick, number) => counts[(int)Work.Correction]++;
            client.InputDue += input =>
            {
                input.Runs = true;
                input.Note = "héllo";
                counts[(int)Work.Input] += client.TrySend(Channels.Ordered, message) ? 1 : 0;
            };
            client.PredictsFields = true;
            client.Predictor = (step, input) =>
            {
                Clients.Predict(step, input);
                counts[(int)Work.Step]++;
            };
        }

        private static void Draw(TrackClient client)
        {
            double sum = client.GetGauge(Gauge.RttSeconds) + client.Entities.Count;
            foreach (ThrongEntity entity in client.Entities)
            {
                sum += entity.Pose.X + entity.Orientation.W + (entity.Parent?.Id ?? 0) + (int)entity.Role;
            }
            foreach (RunnerEntity runner in client.All<RunnerEntity>())
            {
                sum += runner.Name.Length + runner.Predicted.Stamina + runner.Values.GetWhole("age");
                foreach (RunnerBagRow row in runner.Bag)
                {
                    sum += row.Count + row.Label.Length;
                }
                foreach (int number in runner.Numbers)
                {
                    sum += number;
                }
                foreach (byte each in runner.Blob)
                {
                    sum += each;
                }
            }
            Check.That(sum > 0);
        }
    }
}
