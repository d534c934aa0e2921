#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using Throng.Interop;

namespace Throng
{
    // The frame. Any of the game's code that it calls may throw, or dispose the client.
    public unsafe partial class ThrongClient
    {
        private const int ExceptionsMax = 16;

        private readonly List<Exception> _exceptions = new List<Exception>();
        private bool _isUpdating;

        /// <summary>The server has accepted the client, which can now send messages.</summary>
        public event Action? Connected;

        /// <summary>A connection, or an attempt at one, has ended. With no handler, a failure is written to the log.</summary>
        public event Action<Ending>? Ended;

        /// <summary>Another server of the cluster has taken the player over. The game need do nothing.</summary>
        public event Action? Crossed;

        /// <summary>
        /// Takes in what has arrived, raises its events, completes requests, and sends the inputs that are due. Poses are
        /// for this moment until the next call. If handlers throw, it finishes the frame and then throws their exception,
        /// or an <see cref="AggregateException"/> of the first 16.
        /// </summary>
        public void Update()
        {
            lock (_native)
            {
                if (_isUpdating || _isPredicting || _isFillingRequest)
                {
                    throw new InvalidOperationException(
                        "Update cannot be called from a handler, a predictor, or the code that follows the await of a request.");
                }
                _isUpdating = true;
                try
                {
                    RunFrame();
                }
                finally
                {
                    _isUpdating = false;
                }
                ThrowKeptExceptions();
            }
        }

        private static void Warn(string message)
        {
#if UNITY_2021_3_OR_NEWER
            UnityEngine.Debug.LogWarning(message);
#else
            Console.Error.WriteLine(message);
#endif
        }

        private void RunFrame()
        {
            UseTokenIfReady();
            NativeClient.Check(NativeMethods.throng_update(_native.Pointer));
            NativeEvent next;
            for (bool hasEvent = true; hasEvent && !_native.IsClosed;)
            {
                hasEvent = _native.TryPoll(&next);
                _areStepsDue = true;
                if (hasEvent)
                {
                    Dispatch(next);
                }
                RunPredictor();
            }
            SendDueInputs();
        }

        /// <summary>
        /// Each case brings the client's own state up to date with the poll before any of the game's code runs, and reads
        /// no pointer of the event after that.
        /// </summary>
        private void Dispatch(in NativeEvent next)
        {
            switch (next.Kind)
            {
                case NativeEventKind.Connected:
                    ServerVersion = next.Code;
                    SetState(ClientState.Connected);
                    Raise(Connected);
                    break;
                case NativeEventKind.Ended:
                    OnEnded(next);
                    break;
                case NativeEventKind.TokenWanted:
                    AskForToken();
                    break;
                case NativeEventKind.Message:
                    OnMessage(next);
                    break;
                case NativeEventKind.Reply:
                case NativeEventKind.Failure:
                    OnAnswer(next);
                    break;
                case NativeEventKind.Crossed:
                    Raise(Crossed);
                    break;
                default:
                    DispatchWorldEvent(next);
                    break;
            }
        }

        private void OnEnded(in NativeEvent next)
        {
            EndCode code = _isTokenRefused ? EndCode.NoToken : (EndCode)next.Code;
            _isTokenRefused = false;
            string text = (code == EndCode.NoToken ? _tokenFailure : null) ?? Utf8.Decode(next.Text);
            var ending = new Ending(code, text, next.Number != 0);
            ForgetWorld();
            SetState(ending.WillRetry ? ClientState.Connecting : ClientState.Idle);
            if (Ended == null && code != EndCode.Left)
            {
                Warn("Throng: " + ending);
            }
            Raise(Ended, ending);
        }

        private void Raise(Action? handlers) => Raise(action => action?.Invoke(), handlers);

        private void Raise<T>(Action<T>? handlers, T argument) => Raise((action, only) => action?.Invoke(only), handlers, argument);

        private void Raise<T1, T2>(Action<T1, T2>? handlers, T1 first, T2 second)
        {
            RunPredictor();
            try
            {
                if (!_native.IsClosed)
                {
                    handlers?.Invoke(first, second);
                }
            }
            catch (Exception thrown)
            {
                Keep(thrown);
            }
        }

        private void Keep(Exception thrown)
        {
            if (_exceptions.Count < ExceptionsMax)
            {
                _exceptions.Add(thrown);
            }
        }

        private void ThrowKeptExceptions()
        {
            if (_exceptions.Count == 0)
            {
                return;
            }
            Exception thrown = _exceptions.Count == 1 ? _exceptions[0] : new AggregateException(_exceptions);
            _exceptions.Clear();
            ExceptionDispatchInfo.Capture(thrown).Throw();
        }
    }
}
