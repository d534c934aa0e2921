#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Throng.Interop
{
    /// <summary>Helps to pass spans to and from the native library.</summary>
    internal static class Spans
    {
        /// <summary>Returns the start of a buffer, which first grows if it is too short.</summary>
        internal static Span<T> Reuse<T>(ref T[] buffer, int length)
        {
            if (buffer.Length < length)
            {
                buffer = new T[Math.Max(length, Math.Max(64, 2 * buffer.Length))];
            }
            return new Span<T>(buffer, 0, length);
        }

        /// <summary>
        /// Gives <c>fixed</c> something to pin. Debian's Mono cannot find the members of ReadOnlySpan that return a
        /// reference, so the package does not pin, index or enumerate one directly.
        /// </summary>
        internal static ref T Start<T>(ReadOnlySpan<T> span) => ref MemoryMarshal.GetReference(span);
    }
}
