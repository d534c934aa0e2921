using System;
using System.Net;
using System.Net.Sockets;
using System.Threading;

namespace Throng.Tests
{
    /// <summary>Passes datagrams between one client and the tests' server, on loopback.</summary>
    internal sealed class UdpRelay : IDisposable
    {
        private readonly UdpClient _socket = new UdpClient(new IPEndPoint(IPAddress.Loopback, 0));
        private readonly Thread _thread;
        private volatile bool _isStopping;
        private int _relayedCount;

        internal UdpRelay(int serverPort)
        {
            _thread = new Thread(() => Relay(new IPEndPoint(IPAddress.Loopback, serverPort)));
            _thread.Start();
        }

        internal IPEndPoint Address => (IPEndPoint)_socket.Client.LocalEndPoint!;

        internal int RelayedCount => Volatile.Read(ref _relayedCount);

        public void Dispose()
        {
            _isStopping = true;
            _thread.Join();
            _socket.Dispose();
        }

        private void Relay(IPEndPoint server)
        {
            IPEndPoint? client = null;
            while (!_isStopping)
            {
                if (_socket.Client.Poll(10_000, SelectMode.SelectRead))
                {
                    IPEndPoint? sender = null;
                    byte[] datagram = _socket.Receive(ref sender);
                    client ??= sender;
                    Interlocked.Increment(ref _relayedCount);
                    _socket.Send(datagram, datagram.Length, server.Equals(sender) ? client : server);
                }
            }
        }
    }
}
