#nullable enable
using System;
using System.Text;

namespace Throng.Interop
{
    /// <summary>Converts between strings and the zero-ended UTF-8 of throng.h.</summary>
    internal static unsafe class Utf8
    {
        internal static ReadOnlySpan<byte> BytesOf(byte* text)
        {
            int length = 0;
            while (text[length] != 0)
            {
                length++;
            }
            return new ReadOnlySpan<byte>(text, length);
        }

        internal static string Decode(byte* text) => Encoding.UTF8.GetString(BytesOf(text));

        /// <summary>Returns null for null, which <c>fixed</c> turns into a null pointer.</summary>
        internal static byte[]? Encode(string? text) => text == null ? null : Encoding.UTF8.GetBytes(Checked(text) + "\0");

        /// <summary>Refuses a text that C would cut short.</summary>
        internal static string Checked(string text)
        {
            if (text == null)
            {
                throw new ArgumentNullException(nameof(text));
            }
            return text.AsSpan().IndexOf('\0') < 0 ? text : throw new ArgumentException("A text cannot hold the character U+0000.");
        }
    }
}
