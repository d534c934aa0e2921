using System;
using System.Linq;
using Throng.Generated.Kinds;

namespace Throng.Tests
{
    /// <summary>Code that was generated from KindsGame, against later releases of it in which every index has moved.</summary>
    internal static class GeneratedTests
    {
        public static void AGrownServersEntitiesHaveTheRightFields()
        {
            using KindsClient client = new KindsClient().For("grown").Join();
            client.Until(() => client.All<NodeEntity>().Count == 1 && client.Entities.Any(each => each.Type.Name == "newcomer"));
            NodeEntity node = client.All<NodeEntity>().Single();
            Check.Items(
                new long[] { 1, 2, 3, 6, 7, 8, 9, 10, 11, 12 },
                new[] { node.Class, node.Errno, node.Linux, node._2d, node.Unnamed, node.Id_, node.Position, node.ABC, node.Int, node.Node });
            Check.Equal(typeof(ThrongEntity), client.Entities.First(each => each.Type.Name == "newcomer").GetType());
            var me = (PlayerEntity)client.Avatar!;
            Check.Equal((1L << 40, "new", 7L), (me.Big, me.Label, me.Values.GetWhole("extra")));
            Check.Equal((1L << 50, -10.0, 24), (PlayerEntity.Limits.BigMax, KindsInput.Limits.RatioMin, EchoRequest.Limits.LabelBytesMax));
        }

        public static void EveryKindOfFieldGoesThereAndBack()
        {
            using KindsClient client = new KindsClient().For("grown").Join();
            var me = (PlayerEntity)client.Avatar!;
            EchoedEvent? echoed = null;
            client.Echoed += received => echoed = received.Copy();
            EchoReply reply = client.Await(client.EchoAsync(request =>
            {
                (request.Big, request.Ratio, request.On, request.Aim, request.Label) = (-1L << 45, 2.3, true, Math.PI, "日本 🎮");
                request.Numbers.Set(new[] { -100, 0, 100 });
                request.Blob.Set(new byte[] { 0, 255 });
                request.Items.Resize(1);
                EchoRequestItemsRow row = request.Items.Add();
                (row.Big, row.Label) = (5, "two");
            }));
            client.Until(() => echoed != null && me.Items.Count == 2);
            Check.Equal((-1L << 45, 2.25, true, Math.PI, "日本 🎮"), (reply.Big, reply.Ratio, reply.On, reply.Aim, reply.Label));
            Check.Equal((reply.Big, reply.Ratio, reply.On, reply.Aim, reply.Label), (me.Big, me.Ratio, me.On, me.Aim, me.Label));
            Check.Equal((5L, "two", "two", ""), (reply.Items[1].Big, echoed!.Value.Items[1].Label, me.Items[1].Label, me.Items[0].Label));
            Array.ForEach(new[] { reply.Numbers, me.Numbers }, numbers => Check.Items(new[] { -100, 0, 100 }, numbers));
            Array.ForEach(new[] { reply.Blob, me.Blob }, blob => Check.Items(new byte[] { 0, 255 }, blob));
            Check.Throws<ArgumentOutOfRangeException>(() => _ = me.Items[2]);
            Check.Throws<ArgumentOutOfRangeException>(() => _ = me.Numbers[3]);
            Check.Throws<ArgumentOutOfRangeException>(() => _ = me.Blob[-1]);
            Check.Throws<ArgumentException>(() => me.Blob.CopyTo(new byte[1]), "2 bytes");

            PlayerItemsRow kept = me.Items[1];
            client.Await(client.EchoAsync(request => { }));
            client.Until(() => me.Items.Count == 0);
            Check.Throws<InvalidOperationException>(() => _ = kept.Big, "no longer there");
            client.Dispose();
            Check.Throws<InvalidOperationException>(() => _ = kept.Big, "no longer there");
        }

        public static void AnInputRefusesWhatItsFieldsCannotHold()
        {
            using KindsClient client = new KindsClient().For("grown").Join();
            (client.Input.Label, client.Input.Ratio, client.Input.On) = ("kept", -10, true);
            Check.Throws<ArgumentOutOfRangeException>(() => client.Input.Ratio = 11, "ratio of the input takes a number from -10 to 10");
            Check.Throws<ArgumentOutOfRangeException>(() => client.Input.Aim = double.NaN, "finite");
            Check.Throws<ArgumentOutOfRangeException>(() => client.Input.Label = new string('é', 13), "at most 24 bytes");
            Check.Throws<ArgumentOutOfRangeException>(() => client.Input.Numbers.Set(new int[5]), "at most 4 numbers");
            Check.Throws<ArgumentException>(() => client.Input.Label = "a\0b", "U+0000");
            Check.Throws<ArgumentNullException>(() => client.Input.Label = null!);
            client.Until(() => client.Avatar is PlayerEntity { Label: "kept", Ratio: -10 });
        }

        public static void AMismatchedServerEndsTheJoinWithItsReason()
        {
            using KindsClient client = new KindsClient().For("mismatched");
            client.Joined += () => Check.That(false, "joined");
            client.Connect();
            Ending ending = client.UntilEnded();
            Check.Equal((EndCode.WrongSchema, false), (ending.Code, ending.WillRetry));
            Check.Contains("big", ending.Text);
            Check.Contains("generate", ending.Text);
        }
    }
}
