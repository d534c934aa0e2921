using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Throng.Generated.Track;

namespace Throng.Tests
{
    internal static class WorldTests
    {
        public static void AJoinAndALeaveRaiseTheirEventsInOrder()
        {
            using TrackClient client = Clients.Create();
            var log = new List<string>();
            client.Connected += () => log.Add("connected " + client.ServerVersion);
            client.Joined += () => log.Add("joined " + client.Entities.Count);
            client.RunnerEntered += runner => log.Add($"entered {runner.Name} {runner.Role}");
            client.AvatarChanged += avatar => log.Add("avatar " + avatar?.Type.Name);
            client.RunnerLeft += (runner, reason) => log.Add($"left {runner.Name} {reason}");
            client.Ended += ending => log.Add($"ended {ending.Code} {ending.WillRetry} {client.Entities.Count}");
            client.Join().Leave();
            client.UntilEnded();
            Check.Items(
                new[] { "connected 2", "joined 0", "entered Zoë Avatar", "avatar runner", "left Zoë Disconnected", "avatar ", "ended Left False 0" },
                log);
            Check.That(client.State == ClientState.Idle && client.Schema == null && client.Avatar == null);
            Check.Equal("Zoë", client.Join().Me().Name);
        }

        public static void AClientWithNoGeneratedCodeListsTheSchemaAndGoesByName()
        {
            using ThrongClient client = new ThrongClient { ClientVersion = 2 }.For("track").Join();
            FieldLayout runner = client.Avatar!.Type;
            Check.Items(new[] { "runner", "hat", "crate" }, client.Schema!.Types.Select(type => type.Name));
            Check.Equal(EntityTraits.Spatial | EntityTraits.Oriented, runner.Traits);
            FieldSpec stamina = runner.Fields[runner.IndexOf("stamina")];
            Check.Equal((FieldKind.Whole, 0L, 100_000L, true), (stamina.Kind, stamina.WholeMin, stamina.WholeMax, stamina.IsOwnerOnly));
            Check.Equal("count", runner.Fields[runner.IndexOf("bag")].Columns!.Fields[0].Name);
            ThrongValues values = client.Avatar.Values;
            Check.Equal("Zoë", values.GetText("name"));
            Check.Equal(100_000, values.GetWhole(runner.IndexOf("stamina")));
            Check.Throws<ArgumentException>(() => values.GetWhole("stamena"), "no field stamena in runner, which has: ");
            Check.Throws<ArgumentException>(() => values.GetWhole(-1), "no field");
            Check.Throws<ArgumentException>(() => values.GetWhole("name"), "kind Text");
            Check.Throws<InvalidOperationException>(() => values.SetWhole("stamina", 1), "read-only");
            Check.Throws<ArgumentException>(() => client.RequestAsync("spwan"), "The game has: spawn");
            Check.That(client.Await(client.RequestAsync("spawn")).GetWhole("crate") > 0);
            string? name = null;
            client.EventReceived += received => name = received.Name == "beat" ? received.Values.GetText("note") : name;
            client.Until(() => name == "steady");
        }

        public static void AnUpdateSaysWhichFieldsItChanged()
        {
            using TrackClient client = Clients.Joined();
            RunnerEntity me = client.Me();
            var seen = new HashSet<string>();
            me.Updated += () => seen.Add($"{me.HasChanged(RunnerField.Age)} {me.HasChanged("stamina")} {me.HasChanged(RunnerField.Name)} {me.ChangedFields.Length}");
            client.Until(() => seen.Contains("True False False 1"));
            client.Input.Runs = true;
            client.Until(() => seen.Contains("True True False 2"));
            Check.That(!me.HasChanged(RunnerField.Age), "outside a handler");
        }

        public static void PosesOrientationsAndAttachmentsAreGivenOnBothTimelines()
        {
            foreach (Timeline timeline in new[] { Timeline.Extrapolated, Timeline.Interpolated })
            {
                using TrackClient client = Clients.Create();
                client.Timeline = timeline;
                client.PredictsFields = true;
                client.Predictor = Clients.Predict;
                RunnerEntity me = client.Join().Me();
                client.Until(() => client.All<HatEntity>().Count == 1);
                HatEntity hat = client.All<HatEntity>().Single();
                Check.That(hat.Parent == me && me.Parent == null);
                Check.Equal((double)timeline, client.GetGauge(Gauge.Timeline));
                Check.Near(Math.PI / 2, me.Pose.Heading, 0.02);
                Check.Near(Math.Sqrt(0.5), Math.Abs(me.Orientation.Z), 0.02);
                Check.Near(me.Pose.Y, me.Estimate(client.GetGauge(Gauge.SnapshotTick)).Y, 0.05);
                Check.Throws<InvalidOperationException>(() => hat.GetPose(PoseKind.Predicted), "Only the avatar");
                client.Input.Runs = true;
                client.Until(() => me.Pose.X > 1);
                Check.Equal(me.GetPose(PoseKind.Extrapolated).X, me.Pose.X);
                Check.Near(me.Pose.X, hat.Pose.X, 0.01);
                Check.Near(2, hat.Pose.Z - me.Pose.Z, 0.05);
            }
        }

        public static void AnAnticipatedOrderMovesOnlyTheDrawnPose()
        {
            using TrackClient client = Clients.Joined();
            CrateEntity crate = client.SpawnCrate();
            ThrongPose start = crate.Pose;
            Clients.Repeat(
                () =>
                {
                    crate.Anticipate(start.X + 5, start.Y, 0, 50);
                    client.Update();
                },
                () => crate.Pose.X > start.X + 1);
            Check.Equal(start.X, crate.GetPose(PoseKind.Latest).X);
        }

        public static void ATeleportEmptiesTheWorldFirst()
        {
            using TrackClient client = Clients.Joined();
            RunnerEntity before = client.Me();
            var log = new List<string>();
            before.Left += reason => log.Add(reason.ToString());
            client.Teleported += () => log.Add("teleported " + client.Entities.Count);
            _ = client.TeleportAsync();
            client.Until(() => before.HasLeft && client.Avatar != null);
            Check.Items(new[] { "Teleported", "teleported 0" }, log);
        }

        public static void UnityAxesPointAnObjectTheWayThatTheEntityFaces()
        {
            Check.Equal(new Vector3(1, 3, 2), UnityAxes.Position(new ThrongPose { X = 1, Y = 2, Z = 3 }));
            Check.Near(Math.PI / 2, UnityAxes.Heading(0, 1));
            var turn = Quaternion.Normalize(new Quaternion(0.1f, -0.7f, 0.4f, 0.5f));
            Quaternion rotation = UnityAxes.Rotation(new ThrongOrientation { X = turn.X, Y = turn.Y, Z = turn.Z, W = turn.W });
            // Forward, and up
            foreach ((Vector3 ours, Vector3 unitys) in new[] { (Vector3.UnitX, Vector3.UnitZ), (Vector3.UnitZ, Vector3.UnitY) })
            {
                Vector3 turned = Vector3.Transform(ours, turn);
                Check.Near(0, Vector3.Distance(new Vector3(turned.X, turned.Z, turned.Y), Vector3.Transform(unitys, rotation)));
            }
        }
    }
}
