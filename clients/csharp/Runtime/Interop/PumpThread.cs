#nullable enable
using System;
using System.Threading;

namespace Throng.Interop
{
    /// <summary>
    /// Sends and receives packets while the game's thread is busy. The thread does not refer to this object, so the
    /// finalizer stops it if the game drops its client. A weak reference would not do: Mono's collector would still find
    /// the client on the thread's stack.
    /// </summary>
    internal sealed class PumpThread : IDisposable
    {
        private readonly Loop _loop;
        private readonly Thread _thread;

        internal PumpThread(NativeClient client)
        {
            _loop = new Loop(client);
            _thread = new Thread(_loop.Run) { IsBackground = true, Name = "Throng pump" };
            _thread.Start();
        }

        ~PumpThread()
        {
            _loop.Stop();
        }

        /// <summary>Returns when the thread has ended, which takes one pump at most.</summary>
        public void Dispose()
        {
            _loop.Stop();
            _thread.Join();
            GC.SuppressFinalize(this);
        }

        private sealed class Loop
        {
            private const int PeriodMs = 20;

            private readonly NativeClient _client;
            private readonly object _wakeUp = new object();
            private bool _isStopping;

            internal Loop(NativeClient client)
            {
                _client = client;
            }

            internal void Stop()
            {
                lock (_wakeUp)
                {
                    _isStopping = true;
                    Monitor.Pulse(_wakeUp);
                }
            }

            internal void Run()
            {
                lock (_wakeUp)
                {
                    while (!_isStopping && TryPump())
                    {
                        Monitor.Wait(_wakeUp, PeriodMs);
                    }
                }
            }

            private bool TryPump()
            {
                try
                {
                    return NativeMethods.throng_pump(_client) >= 0;
                }
                catch (ObjectDisposedException)
                {
                    // Mono finalizes even reachable handles when it unloads a domain, as Unity's editor does.
                    return false;
                }
            }
        }
    }
}
