using System;
using System.Collections.Concurrent;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;

namespace Throng.Tests
{
    /// <summary>A login service on loopback that gives one fixed answer, and leaves each connection open.</summary>
    internal sealed class MockLogin : IDisposable
    {
        private readonly TcpListener _listener = new TcpListener(IPAddress.Loopback, 0);
        private readonly ConcurrentQueue<TcpClient> _connections = new ConcurrentQueue<TcpClient>();
        private readonly Thread _thread;
        private volatile bool _isStopping;

        /// <param name="head">The status and any headers, or null for no answer at all.</param>
        /// <param name="body">What follows the head.</param>
        /// <param name="statedLength">The Content-Length, if that is not the body's.</param>
        internal MockLogin(string? head, byte[] body, int? statedLength = null)
        {
            _listener.Start();
            string? wholeHead = head == null ? null : $"HTTP/1.1 {head}\r\nContent-Length: {statedLength ?? body.Length}\r\n\r\n";
            _thread = new Thread(() => Serve(wholeHead, body));
            _thread.Start();
        }

        internal int Port => ((IPEndPoint)_listener.LocalEndpoint).Port;

        internal string Url => $"http://127.0.0.1:{Port}/login";

        internal int ConnectionCount => _connections.Count;

        internal ConcurrentQueue<string> Requests { get; } = new ConcurrentQueue<string>();

        public void Dispose()
        {
            _isStopping = true;
            _thread.Join();
            _listener.Stop();
            Array.ForEach(_connections.ToArray(), connection => connection.Dispose());
        }

        private static string ReadRequest(Stream stream)
        {
            string text = "";
            for (int remaining = -1, next; remaining != 0 && (next = stream.ReadByte()) >= 0;)
            {
                text += (char)next;
                bool isHeadOver = remaining < 0 && text.EndsWith("\r\n\r\n", StringComparison.Ordinal);
                remaining = isHeadOver ? int.Parse(Regex.Match(text, @"Content-Length: (\d+)").Groups[1].Value) : remaining - 1;
            }
            return text;
        }

        private void Serve(string? head, byte[] body)
        {
            while (!_isStopping)
            {
                if (_listener.Server.Poll(10_000, SelectMode.SelectRead))
                {
                    TcpClient connection = _listener.AcceptTcpClient();
                    _connections.Enqueue(connection);
                    NetworkStream stream = connection.GetStream();
                    Requests.Enqueue(ReadRequest(stream));
                    if (head != null)
                    {
                        var answer = new MemoryStream();
                        answer.Write(Encoding.ASCII.GetBytes(head));
                        answer.Write(body);
                        answer.WriteTo(stream);
                    }
                }
            }
        }
    }
}
