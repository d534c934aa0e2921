#nullable enable
using System;
using System.Net;
using Throng.Interop;

namespace Throng
{
    /// <summary>
    /// A connection to a Throng server. Call <see cref="Connect()"/> once, and <see cref="Update"/> at every frame. All
    /// events are raised, and all requests completed, inside <see cref="Update"/>. A call from another thread waits while
    /// an update runs.
    /// </summary>
    public unsafe partial class ThrongClient : IDisposable
    {
        private readonly NativeClient _native;
        private PumpThread? _pump;
        private bool _pumpsInBackground = true;
        private int _clientVersion = 1;
        private int _retries = 8;
        private TransportKind _transport;
        private IPEndPoint? _via;

        /// <summary>Makes a client that is not connected.</summary>
        /// <exception cref="DllNotFoundException">The native library is missing, or too old.</exception>
        public ThrongClient()
        {
            _native = new NativeClient();
            _entities = new EntityTable(this, _native);
            _eventValues = new ScopedSource(_native, false, "An event's fields are valid only in its handler. Keep a Copy() of it.");
            _inputValues = new ScopedSource(_native, true, "This input belongs to a connection that has ended.");
            _stepInput = new ScopedSource(_native, false, "A step's input is valid only in the predictor.");
            _stepFields = new ScopedSource(_native, true, "A step's fields are valid only in the predictor.");
            _requestValues = new ScopedSource(_native, true, "A request's fields are valid only in the function that fills them.");
            Timeline = Timeline.Extrapolated;
        }

        /// <summary>How far the client has got.</summary>
        public ClientState State { get; private set; }

        /// <summary>Whether the client is in the game's world, so that it has an input and can make requests.</summary>
        public bool IsJoined => State == ClientState.Joined;

        /// <summary>The version of the server's game, once the client has connected.</summary>
        public int ServerVersion { get; private set; }

        /// <summary>The client's version, which the game may refuse. The default is 1.</summary>
        public int ClientVersion
        {
            get => _clientVersion;
            set => _clientVersion = SetOption(NativeOption.Version, value);
        }

        /// <summary>How many times in a row to get a new token and try again, after an ending that may pass. The default is 8.</summary>
        public int Retries
        {
            get => _retries;
            set => _retries = SetOption(NativeOption.Retries, value);
        }

        /// <summary>What carries the packets, from the next attempt on.</summary>
        public TransportKind Transport
        {
            get => _transport;
            set => _transport = (TransportKind)SetOption(NativeOption.Transport, (int)value);
        }

        /// <summary>An address to connect to in place of the token's, such as a relay's, from the next attempt on.</summary>
        public IPEndPoint? Via
        {
            get => _via;
            set
            {
                lock (_native)
                {
                    fixed (byte* ip = Utf8.Encode(value?.Address.ToString()))
                    {
                        if (NativeMethods.throng_set_via(_native.Pointer, ip, value?.Port ?? 0) < 0)
                        {
                            throw new ArgumentException("Via needs a port, and an IP address with no scope.", nameof(value));
                        }
                    }
                    _via = value;
                }
            }
        }

        /// <summary>
        /// Whether a thread keeps the connection alive while the game does not update, as when a level loads. It is on by
        /// default. A program with hundreds of clients should turn it off.
        /// </summary>
        public bool PumpsInBackground
        {
            get => _pumpsInBackground;
            set
            {
                lock (_native)
                {
                    _pumpsInBackground = value;
                    StartOrStopPump();
                }
            }
        }

        /// <summary>Gets a token from <see cref="TokenProvider"/> or <see cref="TokenUrl"/>, and connects. It does not wait.</summary>
        public void Connect()
        {
            lock (_native)
            {
                CheckIdle();
                SetOption(NativeOption.Retries, _retries);
                SetState(ClientState.Connecting);
                AskForToken();
            }
        }

        /// <summary>Makes one attempt with a token that has never been used. No retry follows, since that needs a new token.</summary>
        public void Connect(ReadOnlySpan<byte> token)
        {
            lock (_native)
            {
                CheckIdle();
                NativeClient.Check(StartAttempt(token));
                SetOption(NativeOption.Retries, 0);
                SetState(ClientState.Connecting);
            }
        }

        /// <summary>
        /// Disconnects and stops retrying. What was sent gets a moment to arrive, so keep updating until <see cref="Ended"/>.
        /// An idle client ignores this.
        /// </summary>
        public void Leave()
        {
            lock (_native)
            {
                if (State == ClientState.Idle)
                {
                    return;
                }
                if (_tokenCancellation != null)
                {
                    // The native client can only leave an attempt that it knows of.
                    NativeClient.Check(NativeMethods.throng_no_token(_native.Pointer));
                }
                NativeClient.Check(NativeMethods.throng_leave(_native.Pointer));
                StopAskingForToken();
            }
        }

        /// <summary>Returns a measurement, or 0 while there is nothing to measure.</summary>
        public double GetGauge(Gauge gauge)
        {
            lock (_native)
            {
                return NativeMethods.throng_gauge(_native.Pointer, (int)gauge);
            }
        }

        /// <summary>
        /// Disconnects at once, frees the client, and cancels the requests that have no answer. It raises no events. It
        /// may be called from a handler or from another thread, and more than once.
        /// </summary>
        public void Dispose()
        {
            Dispose(true);
            GC.SuppressFinalize(this);
        }

        /// <summary>Frees the client. The native client has a finalizer of its own.</summary>
        protected virtual void Dispose(bool disposing)
        {
            if (!disposing)
            {
                return;
            }
            lock (_native)
            {
                if (_native.IsClosed)
                {
                    return;
                }
                SetState(ClientState.Idle);
                _entities.FreezeAll();
                ForgetWorld();
                _native.Dispose();
                CancelRequests();
                StopAskingForToken();
            }
        }

        private void CheckIdle()
        {
            if (State != ClientState.Idle)
            {
                throw new InvalidOperationException("The client is already connecting or connected. Leave, and wait for Ended.");
            }
        }

        private void SetState(ClientState state)
        {
            State = state;
            StartOrStopPump();
        }

        private void StartOrStopPump()
        {
            if (_pumpsInBackground && State != ClientState.Idle)
            {
                _pump ??= new PumpThread(_native);
            }
            else
            {
                _pump?.Dispose();
                _pump = null;
            }
        }

        private int SetOption(NativeOption option, int value)
        {
            lock (_native)
            {
                bool isTaken = NativeMethods.throng_set_option(_native.Pointer, (int)option, value) >= 0;
                return isTaken ? value : throw new ArgumentOutOfRangeException(nameof(value), value, $"{option} cannot be that.");
            }
        }
    }
}
