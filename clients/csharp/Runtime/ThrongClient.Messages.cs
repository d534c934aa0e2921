#nullable enable
using System;
using Throng.Interop;

namespace Throng
{
    /// <summary>Takes a message, whose bytes the next message overwrites.</summary>
    public delegate void MessageHandler(int channel, ReadOnlySpan<byte> bytes);

    // Messages on the game's own channels.
    public unsafe partial class ThrongClient
    {
        private byte[] _message = Array.Empty<byte>();

        /// <summary>The server's game has sent a message.</summary>
        public event MessageHandler? MessageReceived;

        /// <summary>
        /// Queues a copy of a message, which goes at the next update or pump. It returns false if the client is not connected,
        /// or if the channel already holds 1 MiB.
        /// </summary>
        /// <exception cref="ArgumentException">There is no such channel, or the message is too long for it.</exception>
        public bool TrySend(int channel, ReadOnlySpan<byte> message)
        {
            lock (_native)
            {
                fixed (byte* bytes = &Spans.Start(message))
                {
                    int result = NativeMethods.throng_send(_native.Pointer, channel, bytes, message.Length);
                    return result != (int)NativeError.State && result != (int)NativeError.Full && NativeClient.Check(result) >= 0;
                }
            }
        }

        /// <summary>Returns how many bytes on a channel are waiting to be sent or acked, which is 0 with no connection.</summary>
        public int GetQueuedBytes(int channel)
        {
            lock (_native)
            {
                int result = NativeMethods.throng_queued_bytes(_native.Pointer, channel);
                return result == (int)NativeError.State ? 0 : (int)NativeClient.Check(result);
            }
        }

        private void OnMessage(in NativeEvent next)
        {
            // A span of native memory would dangle if its handler disposed the client.
            int length = (int)next.Length;
            new ReadOnlySpan<byte>(next.Bytes, length).CopyTo(Spans.Reuse(ref _message, length));
            Raise(
                (client, message) => client.MessageReceived?.Invoke(message.Channel, client._message.AsSpan(0, message.Length)),
                this,
                (Channel: next.Code, Length: length));
        }
    }
}
