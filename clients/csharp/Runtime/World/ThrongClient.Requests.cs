#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Throng.Interop;

namespace Throng
{
    // Requests. The native library gives exactly one answer for each, even when the connection ends.
    public unsafe partial class ThrongClient
    {
        private readonly ScopedSource _requestValues;
        private readonly Dictionary<long, IPendingRequest> _pending = new Dictionary<long, IPendingRequest>();
        private bool _isFillingRequest;

        private interface IPendingRequest
        {
            FieldLayout Reply { get; }

            void Succeed(ThrongValues reply);

            void Fail(string reason);

            void Cancel();
        }

        /// <summary>
        /// Sends a request, whose fields <paramref name="fill"/> sets. The task completes inside <see cref="Update"/>, so
        /// await it and never block on it. Its result is a copy, which is safe to keep. It fails with
        /// <see cref="RequestFailedException"/> if the game refuses, the connection ends or has not begun, or 64 requests
        /// have no answer yet.
        /// </summary>
        public Task<ThrongValues> RequestAsync(string name, Action<ThrongValues>? fill = null) => RequestAsync(name, fill, reply => reply);

        /// <summary>For generated code: sends a request, and gives a type to its reply.</summary>
        protected Task<TReply> RequestAsync<TReply>(string name, Action<ThrongValues>? fill, Func<ThrongValues, TReply> wrap)
        {
            lock (_native)
            {
                _ = _native.Pointer;
                if (Schema is not ThrongSchema schema)
                {
                    return Task.FromException<TReply>(new RequestFailedException(name, "the client has not joined"));
                }
                int index = schema.IndexOf(SchemaSection.Requests, name);
                if (index < 0)
                {
                    throw new ArgumentException($"There is no request {name}. The game has: {string.Join(", ", schema.Requests)}.", nameof(name));
                }
                FillRequest(index, schema.Requests[index], fill);
                long number = NativeMethods.throng_send_request(_native.Pointer);
                if (number < 0)
                {
                    return Task.FromException<TReply>(new RequestFailedException(name, NativeClient.TextOf(number)));
                }
                var request = new PendingRequest<TReply>(schema.Replies[index], wrap);
                _pending.Add(number, request);
                return request.Task;
            }
        }

        private void FillRequest(int index, FieldLayout layout, Action<ThrongValues>? fill)
        {
            if (_isFillingRequest)
            {
                throw new InvalidOperationException("A request cannot be made while the fields of another are being filled.");
            }
            IntPtr values;
            NativeClient.Check(NativeMethods.throng_begin_request_at(_native.Pointer, index, &values));
            _isFillingRequest = true;
            try
            {
                fill?.Invoke(_requestValues.Open(values, layout));
            }
            finally
            {
                _isFillingRequest = false;
                _requestValues.Close();
            }
        }

        private void OnAnswer(in NativeEvent next)
        {
            IPendingRequest request = _pending[next.Number];
            if (next.Kind == NativeEventKind.Reply)
            {
                ThrongValues reply = _eventValues.Open(next.Values, request.Reply).Copy();
                _eventValues.Close();
                Raise((answered, values) => answered.Succeed(values), request, reply);
            }
            else
            {
                Raise((refused, reason) => refused.Fail(reason), request, Utf8.Decode(next.Text));
            }
            // Until here, disposing the client still cancels the request.
            _pending.Remove(next.Number);
        }

        private void CancelRequests()
        {
            IPendingRequest[] requests = _pending.Values.ToArray();
            _pending.Clear();
            Array.ForEach(requests, request => request.Cancel());
        }

        /// <summary>Its continuations run synchronously, so that code after an await sees the world as of the reply.</summary>
        private sealed class PendingRequest<TReply> : TaskCompletionSource<TReply>, IPendingRequest
        {
            private readonly Func<ThrongValues, TReply> _wrap;

            internal PendingRequest(FieldLayout reply, Func<ThrongValues, TReply> wrap)
            {
                Reply = reply;
                _wrap = wrap;
            }

            public FieldLayout Reply { get; }

            public void Succeed(ThrongValues reply) => SetResult(_wrap(reply));

            public void Fail(string reason) => SetException(new RequestFailedException(Reply.Name, reason));

            public void Cancel() => TrySetCanceled();
        }
    }
}
