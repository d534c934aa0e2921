#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Throng.Interop
{
    /// <summary>
    /// Sends and receives packets while the game's thread is busy. It refers to the client weakly, so a client that the
    /// game has dropped is still finalized, and the thread then ends.
    /// </summary>
    internal sealed class PumpThread
    {
        private const int PeriodMs = 20;

        private readonly WeakReference<NativeClient> _client;
        private readonly Thread _thread;
        private readonly object _wakeUp = new object();
        private bool _isStopping;

        internal PumpThread(NativeClient client)
        {
            _client = new WeakReference<NativeClient>(client);
            _thread = new Thread(Run) { IsBackground = true, Name = "Throng pump" };
            _thread.Start();
        }

        /// <summary>Returns when the thread has ended, which takes one pump at most.</summary>
        internal void Stop()
        {
            lock (_wakeUp)
            {
                _isStopping = true;
                Monitor.Pulse(_wakeUp);
            }
            _thread.Join();
        }

        private void Run()
        {
            lock (_wakeUp)
            {
                while (!_isStopping && TryPump())
                {
                    Monitor.Wait(_wakeUp, PeriodMs);
                }
            }
        }

        // Inlining would leave a strong reference on the stack during the wait.
        [MethodImpl(MethodImplOptions.NoInlining)]
        private bool TryPump()
        {
            try
            {
                return _client.TryGetTarget(out NativeClient? client) && NativeMethods.throng_pump(client) == 0;
            }
            catch (ObjectDisposedException)
            {
                // Mono finalizes even reachable handles when it unloads a domain, as Unity's editor does.
                return false;
            }
        }
    }
}
