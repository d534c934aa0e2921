#nullable enable
using System;

namespace Throng.Interop
{
    /// <summary>Buffers that grow to the largest size that has been needed, and are then reused.</summary>
    internal static class Scratch
    {
        internal static Span<T> Take<T>(ref T[] buffer, int length)
        {
            if (buffer.Length < length)
            {
                buffer = new T[Math.Max(length, Math.Max(64, 2 * buffer.Length))];
            }
            return new Span<T>(buffer, 0, length);
        }
    }
}
