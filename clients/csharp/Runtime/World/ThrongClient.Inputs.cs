#nullable enable
using System;
using Throng.Interop;

namespace Throng
{
    /// <summary>Takes a correction: the avatar's pose at <paramref name="tick"/> includes the inputs up to that number.</summary>
    public delegate void ReconciledHandler(long tick, long inputNumber);

    // Inputs and prediction. The native library never calls back: this code asks it for each step.
    public unsafe partial class ThrongClient
    {
        private readonly ScopedSource _inputValues;
        private readonly ScopedSource _stepInput;
        private readonly ScopedSource _stepFields;
        private readonly PredictionStep _step = new PredictionStep();
        private ThrongValues _input;
        private Action<PredictionStep, ThrongValues>? _predictor;
        private bool _predictsFields;
        private bool _areStepsDue;
        private bool _isPredicting;

        /// <summary>An input is about to be sent, which happens once a tick. Set its fields here.</summary>
        public event Action<ThrongValues>? InputDue;

        /// <summary>The server has corrected the avatar. This is for a game that rewinds physics of its own.</summary>
        public event ReconciledHandler? Reconciled;

        /// <summary>The fields of the next input, which keep their values from one input to the next within a connection.</summary>
        /// <exception cref="InvalidOperationException">The client has not joined.</exception>
        public ThrongValues Input
        {
            get
            {
                lock (_native)
                {
                    return IsJoined ? _input : throw NotJoined();
                }
            }
        }

        /// <summary>Whether <see cref="Update"/> sends the inputs that are due. Without that, call <see cref="SendInput"/>.</summary>
        public bool SendsInputs { get; set; } = true;

        /// <summary>
        /// Applies one input to the avatar, as the server's game does, so that the avatar moves at once. It is called again
        /// for each replay of an input. Null turns prediction off.
        /// </summary>
        public Action<PredictionStep, ThrongValues>? Predictor
        {
            get => _predictor;
            set => SetPrediction(value, _predictsFields);
        }

        /// <summary>Whether the predictor may also change the avatar's fields and its full orientation.</summary>
        public bool PredictsFields
        {
            get => _predictsFields;
            set => SetPrediction(_predictor, value);
        }

        /// <summary>Returns whether an input is due, for a game that has turned <see cref="SendsInputs"/> off.</summary>
        public bool IsInputDue()
        {
            lock (_native)
            {
                return IsJoined && NativeMethods.throng_input_due(_native.Pointer) == 1;
            }
        }

        /// <summary>Sends <see cref="Input"/>, predicts it, and returns its number, which counts from 1.</summary>
        public long SendInput()
        {
            lock (_native)
            {
                CheckNotPredicting();
                long number = IsJoined ? NativeClient.Check(NativeMethods.throng_send_input(_native.Pointer)) : throw NotJoined();
                CatchUpPrediction();
                return number;
            }
        }

        private static InvalidOperationException NotJoined() =>
            new InvalidOperationException("There is no input until the client has joined. Check IsJoined, or set the input in InputDue.");

        private void CheckNotPredicting()
        {
            if (_isPredicting)
            {
                throw new InvalidOperationException("A predictor cannot send inputs, or change how the client predicts.");
            }
        }

        private void SetPrediction(Action<PredictionStep, ThrongValues>? predictor, bool predictsFields)
        {
            lock (_native)
            {
                CheckNotPredicting();
                NativePredict mode = predictor == null ? NativePredict.Off : predictsFields ? NativePredict.Entity : NativePredict.Pose;
                NativeClient.Check(NativeMethods.throng_predict_by_steps(_native.Pointer, (int)mode));
                _predictor = predictor;
                _predictsFields = predictsFields;
                CatchUpPrediction();
            }
        }

        private void CatchUpPrediction()
        {
            _areStepsDue = true;
            RunPredictor();
            if (!_isUpdating)
            {
                ThrowKeptExceptions();
            }
        }

        private void SendDueInputs()
        {
            while (SendsInputs && IsInputDue())
            {
                Raise(InputDue, _input);
                // The handler may have disposed the client, or taken over the sending.
                if (SendsInputs && IsJoined)
                {
                    SendInput();
                }
            }
        }

        /// <summary>Takes the steps that the last poll or input has left, so that the game never sees a half-replayed avatar.</summary>
        private void RunPredictor()
        {
            NativeStep step;
            while (_areStepsDue && _predictor != null && IsJoined && NativeMethods.throng_next_step(_native.Pointer, &step) == 1)
            {
                if (TryPredict(ref step) && !_native.IsClosed)
                {
                    NativeClient.Check(NativeMethods.throng_finish_step(_native.Pointer, &step));
                }
            }
            _areStepsDue = false;
        }

        private bool TryPredict(ref NativeStep step)
        {
            _step.Body = step.Body;
            _step.Orientation = step.Orientation;
            _step.Seconds = step.Seconds;
            _step.Number = step.Number;
            _step.IsReplay = step.IsReplay != 0;
            _step.HasJumped = false;
            _step.OpenFields = step.Fields == default
                ? (ThrongValues?)null
                : _stepFields.Open(step.Fields, Schema!.Types[NativeMethods.throng_declaration_index(step.Fields)]);
            _isPredicting = true;
            try
            {
                _predictor!(_step, _stepInput.Open(step.Input, Schema!.Input));
                step.Body = _step.Body;
                step.Orientation = _step.Orientation;
                step.HasJumped = _step.HasJumped ? 1 : 0;
                return true;
            }
            catch (Exception thrown)
            {
                Keep(thrown);
                return false;
            }
            finally
            {
                _isPredicting = false;
                _stepInput.Close();
                _stepFields.Close();
            }
        }
    }
}
