using System;
using System.Diagnostics;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;
using Throng.Generated.Track;

namespace Throng.Tests
{
    /// <summary>Makes clients of TrackGame, and runs their frames.</summary>
    internal static class Clients
    {
        /// <summary>Gives the client an account that no other test has, on the server that the setting names.</summary>
        internal static T For<T>(this T client, string server)
            where T : ThrongClient
        {
            client.TokenUrl = Program.Setting(server);
            client.Credential = Guid.NewGuid().ToString("N").Substring(0, 20);
            return client;
        }

        internal static TrackClient Create() => new TrackClient().For("track");

        internal static TrackClient Joined() => Create().Join();

        internal static T Join<T>(this T client)
            where T : ThrongClient
        {
            client.Connect();
            client.Until(() => client.Avatar != null);
            return client;
        }

        internal static RunnerEntity Me(this TrackClient client) => (RunnerEntity)client.Avatar!;

        internal static void Until(this ThrongClient client, Func<bool> isDone, [CallerLineNumber] int line = 0) =>
            Repeat(client.Update, isDone, line);

        /// <summary>The limit only keeps a broken test from hanging.</summary>
        internal static void Repeat(Action frame, Func<bool> isDone, [CallerLineNumber] int line = 0)
        {
            for (var watch = Stopwatch.StartNew(); !isDone(); Thread.Sleep(5))
            {
                Check.That(watch.Elapsed < TimeSpan.FromSeconds(40), "it never happened", line);
                frame();
            }
        }

        internal static T Await<T>(this ThrongClient client, Task<T> task, [CallerLineNumber] int line = 0)
        {
            client.Until(() => task.IsCompleted, line);
            return task.GetAwaiter().GetResult();
        }

        internal static Ending UntilEnded(this ThrongClient client, [CallerLineNumber] int line = 0)
        {
            Ending? ending = null;
            client.Ended += each => ending ??= each;
            client.Until(() => ending != null, line);
            return ending!;
        }

        internal static CrateEntity SpawnCrate(this TrackClient client)
        {
            long id = client.Await(client.SpawnAsync()).Crate;
            client.Until(() => client.All<CrateEntity>().Any(crate => crate.Id == id));
            return (CrateEntity)client.Find(id)!;
        }

        /// <summary>Moves the avatar as TrackGame does.</summary>
        internal static void Predict(PredictionStep step, TrackInput input)
        {
            RunnerFields runner = RunnerFields.Of(step);
            if (input.Runs && runner.Stamina > 0)
            {
                runner.Stamina -= 1;
                step.Body.X += 0.125;
            }
        }
    }
}
