using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net;
using Throng.Generated.Track;

namespace Throng.Tests
{
    internal static class ConnectionTests
    {
        public static void MessagesGoBothWaysOverEitherTransport()
        {
            foreach (TransportKind transport in new[] { TransportKind.Udp, TransportKind.Tcp })
            {
                using TrackClient client = Clients.Create();
                client.Transport = transport;
                Check.That(!client.TrySend(Channels.Ordered, default) && client.GetQueuedBytes(Channels.Ordered) == 0);
                client.Join().PumpsInBackground = false;
                var received = new List<string>();
                client.MessageReceived += (channel, bytes) => received.Add($"{channel} {Convert.ToBase64String(bytes.ToArray())}");
                byte[][] messages = { Enumerable.Range(0, 3000).Select(i => (byte)i).ToArray(), Array.Empty<byte>(), new byte[] { 9 } };
                Check.That(messages.All(message => client.TrySend(Channels.Ordered, message)));
                Check.That(client.GetQueuedBytes(Channels.Ordered) >= 3001);
                client.Until(() => received.Count == 3);
                Check.Items(messages.Select(message => "3 " + Convert.ToBase64String(message)), received);
                Check.Equal(transport == TransportKind.Tcp ? 1 : 0, client.GetGauge(Gauge.OverTcp));
                Check.Throws<ArgumentException>(() => client.TrySend(Channels.Unreliable, new byte[2000]), "longer");
                Check.Throws<ArgumentException>(() => client.TrySend(9, default), "no such channel");
                Check.That(Enumerable.Range(0, 1000).Any(_ => !client.TrySend(Channels.Bulk, messages[0])), "a full channel refuses");
            }
        }

        public static void ViaReplacesTheTokensAddress()
        {
            using var relay = new UdpRelay(int.Parse(Program.Setting("port")));
            using TrackClient client = Clients.Create();
            client.Transport = TransportKind.Udp;
            client.Via = relay.Address;
            client.Join();
            Check.That(relay.RelayedCount > 0);
        }

        public static void BadOptionsAndTokensAreRefusedAtOnce()
        {
            using TrackClient client = Clients.Create();
            Check.Throws<ArgumentOutOfRangeException>(() => client.Retries = -1);
            Check.Throws<ArgumentOutOfRangeException>(() => client.Transport = (TransportKind)7);
            Check.Throws<ArgumentException>(() => client.Timeline = 0);
            Check.Throws<ArgumentException>(() => client.Via = new IPEndPoint(IPAddress.Loopback, 0), "port");
            Check.Throws<ArgumentException>(() => client.Connect(default), "2,048 bytes");
            Check.Equal((8, TransportKind.Auto, ClientState.Idle), (client.Retries, client.Transport, client.State));
            client.Leave();
            client.Connect();
            Check.Throws<InvalidOperationException>(client.Connect, "already");
        }

        public static void AnEndingThatNobodyHandlesIsLogged()
        {
            using TrackClient client = Clients.Create();
            using var log = new StringWriter();
            TextWriter original = Console.Error;
            Console.SetError(log);
            client.ClientVersion = 1;
            client.Connect();
            client.Until(() => client.State == ClientState.Idle);
            Console.SetError(original);
            Check.Contains("Throng: UpdateRequired: ", log.ToString());
        }
    }
}
