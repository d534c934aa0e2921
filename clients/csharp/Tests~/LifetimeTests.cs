using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Throng.Generated.Track;

namespace Throng.Tests
{
    /// <summary>What a program can do wrong with a client's objects, and with the client itself.</summary>
    internal static class LifetimeTests
    {
        public static void AnEntityThatHasLeftKeepsItsFinalState()
        {
            using TrackClient client = Clients.Joined();
            CrateEntity crate = client.SpawnCrate();
            ThrongValues view = crate.Values;
            ThrongValues copy = view.Copy();
            ThrongPose pose = crate.Pose;
            LeaveReason? reason = null;
            crate.Left += why => reason = why;
            client.Await(client.DespawnAsync(crate.Id));
            client.Until(() => crate.HasLeft);
            client.SpawnCrate();
            crate.Anticipate(0, 0, 0, 1);
            Check.Equal((LeaveReason.Despawned, 9L, 9L, 1L), (reason, crate.Coins, view.GetWhole("coins"), copy.GetWhole("coins")));
            Check.Equal((pose.Y, pose.Y), (crate.Pose.Y, crate.Estimate(0).Y));
            Check.That(client.Find(crate.Id) == null && crate.Parent == null && !client.Entities.Contains(crate));
            Check.Equal(3, client.Entities.Count);
        }

        public static void AnEntityThatWasNotReadWhileInViewKeepsTheTickOfItsLastUpdate()
        {
            using TrackClient client = Clients.Joined();
            RunnerEntity me = client.Me();
            long firstTick = me.UpdatedTick;
            int updateCount = 0;
            me.Updated += () => updateCount++;
            client.Until(() => updateCount >= 3);
            client.Leave();
            client.UntilEnded();
            Check.That(me.HasLeft && me.UpdatedTick > firstTick, $"the tick is still {firstTick}");
        }

        /// <summary>Otherwise handlers that are slower than the server would keep an update from ever returning.</summary>
        public static void WhatArrivesDuringAnUpdateWaitsForTheNext()
        {
            using TrackClient client = Clients.Joined();
            int beatCount = 0;
            int echoCount = 0;
            client.MessageReceived += (channel, bytes) => echoCount++;
            client.Beat += beat =>
            {
                if (beatCount++ == 0)
                {
                    Check.That(client.TrySend(Channels.Ordered, new byte[] { 1 }));
                    // The pump thread takes in the ack, and a tick later the echo.
                    Clients.Repeat(() => { }, () => client.GetQueuedBytes(Channels.Ordered) == 0);
                    Thread.Sleep(300);
                }
            };
            client.Until(() => beatCount > 0);
            Check.Equal(0, echoCount);
            client.Until(() => echoCount == 1);
        }

        public static void ValuesThatHaveExpiredThrow()
        {
            using TrackClient client = Clients.Create();
            Check.Throws<InvalidOperationException>(() => client.Input.Runs = true, "IsJoined");
            Check.Throws<InvalidOperationException>(() => default(ThrongValues).GetWhole(0), "never assigned");
            TrackInput input = client.Join().Input;
            var beats = new List<(BeatEvent Kept, BeatEvent Copy)>();
            client.Beat += beat =>
            {
                beats.ForEach(earlier => Check.Throws<InvalidOperationException>(() => _ = earlier.Kept.Note, "Copy()"));
                beats.Add((beat, beat.Copy()));
            };
            client.Until(() => beats.Count >= 2);
            Check.Throws<InvalidOperationException>(() => _ = beats.Last().Kept.Note, "Copy()");
            DespawnRequest request = default;
            _ = client.DespawnAsync(fields => request = fields);
            Check.Throws<InvalidOperationException>(() => request.Crate = 1, "fills them");

            client.Leave();
            client.UntilEnded();
            client.Join();
            Check.Throws<InvalidOperationException>(() => input.Runs = true, "has ended");
            Check.That(beats[0].Copy.Note == "steady" && beats[0].Copy.Tick < beats[1].Copy.Tick);
        }

        public static void AfterDisposeEntitiesCanBeReadAndTheClientThrows()
        {
            TrackClient client = Clients.Joined();
            RunnerEntity me = client.Me();
            client.Until(() => me.Bag.Count == 2);
            RunnerBagRow row = me.Bag[1];
            TrackInput input = client.Input;
            Task<IgnoreReply> request = client.IgnoreAsync();
            client.Dispose();
            client.Dispose();
            Check.That(me.HasLeft && request.IsCanceled && client.Entities.Count == 0 && client.Avatar == null);
            Check.Equal(("Zoë", "rope", 5, (byte)7, 100_000L), (me.Name, row.Label, me.Numbers[1], me.Blob[0], me.Predicted.Stamina));
            var calls = new Action[]
            {
                client.Update, client.Connect, () => input.Runs = true, () => client.SpawnAsync(), () => client.GetGauge(Gauge.Loss),
                () => client.TrySend(0, default), () => client.Retries = 1, () => client.Predictor = Clients.Predict,
            };
            Array.ForEach(calls, call => Check.Throws<ObjectDisposedException>(call));
        }

        public static void AnyOfTheGamesCodeMayDisposeTheClient()
        {
            var subscriptions = new Action<TrackClient, Action>[]
            {
                (client, act) => client.Connected += act,
                (client, act) => client.Joined += act,
                (client, act) => client.EntityEntered += entity => act(),
                (client, act) => client.EntityUpdated += entity => act(),
                (client, act) => client.AvatarChanged += avatar => act(),
                (client, act) => client.EventReceived += received => act(),
                (client, act) => client.InputDue += input => act(),
                (client, act) => client.Reconciled += (tick, number) => act(),
                (client, act) => client.Predictor = (step, input) => act(),
                (client, act) => client.Joined += () => client.SpawnAsync().ContinueWith(_ => act(), TaskContinuationOptions.ExecuteSynchronously),
                (client, act) => client.TokenProvider = _ =>
                {
                    act();
                    return Task.FromResult(new byte[1]);
                },
                (client, act) =>
                {
                    client.AvatarChanged += avatar => client.Leave();
                    client.EntityLeft += (entity, reason) => act();
                },
                (client, act) =>
                {
                    client.Connected += () => client.TrySend(Channels.Ordered, new byte[] { 4, 2 });
                    client.MessageReceived += (channel, bytes) =>
                    {
                        act();
                        Check.Items(new byte[] { 4, 2 }, bytes.ToArray());
                    };
                },
            };
            var live = new List<TrackClient>();
            foreach (Action<TrackClient, Action> subscribe in subscriptions)
            {
                TrackClient client = Clients.Create();
                live.Add(client);
                subscribe(client, () =>
                {
                    Check.That(live.Remove(client), "a handler ran after Dispose");
                    client.Dispose();
                });
                client.RunnerEntered += runner => Check.That(live.Contains(client), "a handler ran after Dispose");
                client.Connect();
            }
            Clients.Repeat(() => live.ToList().ForEach(client => client.Update()), () => live.Count == 0);
        }

        public static void DisposeMayRaceTheGamesThreadAndThePump()
        {
            TrackClient[] clients = Enumerable.Range(0, 12).Select(_ => Clients.Create()).ToArray();
            Task[] games = clients.Select(client => Task.Factory.StartNew(() => PlayUntilDisposed(client), TaskCreationOptions.LongRunning)).ToArray();
            foreach (TrackClient client in clients)
            {
                Clients.Repeat(() => Thread.Yield(), () => client.Avatar != null);
                Parallel.Invoke(client.Dispose, client.Dispose);
            }
            Task.WaitAll(games);
        }

        public static void AClientThatIsDroppedLeavesWhenItIsFinalized()
        {
            using TrackClient observer = Clients.Joined();
            Dictionary<long, string> departures = WatchDepartures(observer);
            long player = 0;
            // A thread of its own leaves nothing on a stack for a conservative collector to find.
            var owner = new Thread(() => player = Clients.Joined().Me().Player);
            owner.Start();
            owner.Join();
            Clients.Repeat(
                () =>
                {
                    GC.Collect();
                    GC.WaitForPendingFinalizers();
                    observer.Update();
                },
                () => departures.ContainsKey(player));
            Check.Equal("LEFT", departures[player]);
        }

        public static void AStalledGameKeepsItsConnectionOnlyIfTheClientPumps()
        {
            using TrackClient observer = Clients.Joined();
            Dictionary<long, string> departures = WatchDepartures(observer);
            using TrackClient pumped = JoinWithShortTimeout("pumped");
            using TrackClient silent = JoinWithShortTimeout("silent");
            silent.PumpsInBackground = false;
            RunnerEntity me = pumped.Me();
            observer.Until(() => departures.ContainsKey(silent.Me().Player));
            Check.Equal("TIMED_OUT", departures[silent.Me().Player]);
            pumped.SpawnCrate();
            Check.That(!me.HasLeft);
            Check.That(!silent.UntilEnded().WillRetry, "a given token has no retry");
        }

        public static void HandlersThatThrowLeaveTheClientUsable()
        {
            using TrackClient client = Clients.Create();
            var unthrown = new HashSet<string> { "joined", "entered", "updated", "event", "input", "step", "message" };
            int typedCount = 0;
            client.Joined += () => throw new FormatException("joined");
            client.EntityEntered += entity => throw new FormatException("entered");
            client.RunnerEntered += runner => typedCount++;
            client.RunnerUpdated += runner => throw new FormatException("updated");
            client.Beat += beat => throw new FormatException("event");
            client.InputDue += input =>
            {
                input.Runs = client.TrySend(Channels.Ordered, default);
                throw new FormatException("input");
            };
            client.MessageReceived += (channel, bytes) => throw new FormatException("message");
            client.Predictor = (step, input) => throw new FormatException("step");
            client.Connect();
            Clients.Repeat(
                () => unthrown.ExceptWith(ThrownBy(client.Update).Select(each => ((FormatException)each).Message)),
                () => unthrown.Count == 0 && client.Me().Stamina < 100_000);
            Check.Equal(1, typedCount);
        }

        public static void AnEntityWhoseClassCannotBeMadeIsAPlainOne()
        {
            using TrackClient client = Clients.Create();
            var thrown = new List<Exception>();
            var log = new List<string>();
            client.EntityLeft += (entity, reason) => log.Add(entity.Type.Name + " " + entity.GetType().Name);
            client.HatLeft += (hat, reason) => log.Add("typed");
            HatEntity.IsFaulty = true;
            try
            {
                client.Connect();
                Clients.Repeat(() => thrown.AddRange(ThrownBy(client.Update)), () => thrown.Count > 0 && client.Avatar != null);
            }
            finally
            {
                HatEntity.IsFaulty = false;
            }
            Check.Equal(("no such prefab", 2), (thrown.Single().Message, client.Entities.Count));
            client.Leave();
            client.UntilEnded();
            Check.Items(new[] { "hat ThrongEntity", "runner RunnerEntity" }, log.OrderBy(line => line));
        }

        public static void UpdateKeepsSixteenExceptionsAndRefusesToNest()
        {
            using TrackClient client = Clients.Joined();
            Enumerable.Range(0, 20).Select(_ => client.SpawnAsync()).ToList().ForEach(request => client.Await(request));
            client.Until(() => client.All<CrateEntity>().Count == 20);
            // At an ending, every entity leaves in one update.
            client.CrateLeft += (crate, reason) => client.Update();
            client.Leave();
            var thrown = new List<Exception>();
            Clients.Repeat(() => thrown.AddRange(ThrownBy(client.Update)), () => client.State == ClientState.Idle);
            Check.Equal(16, thrown.Count);
            thrown.ForEach(each => Check.Contains("from a handler", each.Message));
        }

        private static IEnumerable<Exception> ThrownBy(Action action)
        {
            try
            {
                action();
                return Array.Empty<Exception>();
            }
            catch (Exception thrown)
            {
                return (thrown as AggregateException)?.InnerExceptions ?? (IEnumerable<Exception>)new[] { thrown };
            }
        }

        private static void PlayUntilDisposed(TrackClient client) => Check.Throws<ObjectDisposedException>(() =>
        {
            for (client.Connect(); ; Thread.Sleep(1))
            {
                client.Update();
                foreach (RunnerEntity runner in client.All<RunnerEntity>())
                {
                    Check.That(runner.Name == "Zoë" && runner.Pose.X == 0 && runner.Bag.All(row => row.Label != ""));
                }
            }
        });

        private static Dictionary<long, string> WatchDepartures(TrackClient observer)
        {
            var departures = new Dictionary<long, string>();
            observer.Departed += departed => departures[departed.Player] = departed.Reason;
            return departures;
        }

        private static TrackClient JoinWithShortTimeout(string token)
        {
            var client = new TrackClient();
            client.Connect(File.ReadAllBytes(Program.Setting(token)));
            client.Until(() => client.Avatar != null);
            return client;
        }
    }
}
