#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Throng.Interop
{
    /// <summary>
    /// Converts the texts of fields, and remembers the strings, so that reading a name at every frame makes no garbage.
    /// When it is full it forgets them all.
    /// </summary>
    internal sealed unsafe class TextCache
    {
        private const int TextsMax = 16384;
        private const int CharactersMax = 1 << 20;

        private readonly Dictionary<long, string> _byHash = new Dictionary<long, string>();
        private int _characterCount;
        private char[] _decoded = Array.Empty<char>();
        private byte[] _encoded = Array.Empty<byte>();

        internal string Decode(byte* text)
        {
            ReadOnlySpan<byte> bytes = Utf8.BytesOf(text);
            if (bytes.IsEmpty)
            {
                return "";
            }
            Span<char> characters = Spans.Reuse(ref _decoded, bytes.Length);
            fixed (char* first = characters)
            {
                characters = characters.Slice(0, Encoding.UTF8.GetChars(text, bytes.Length, first, characters.Length));
            }
            long hash = HashOf(text, bytes.Length);
            if (_byHash.TryGetValue(hash, out string? known) && characters.SequenceEqual(known.AsSpan()))
            {
                return known;
            }
            if (_byHash.Count == TextsMax || _characterCount > CharactersMax)
            {
                _byHash.Clear();
                _characterCount = 0;
            }
            _characterCount += characters.Length;
            return _byHash[hash] = characters.ToString();
        }

        /// <summary>Returns zero-ended UTF-8, which the next call overwrites.</summary>
        internal byte[] Encode(string text)
        {
            Spans.Reuse(ref _encoded, Encoding.UTF8.GetMaxByteCount(text.Length) + 1);
            _encoded[Encoding.UTF8.GetBytes(text, 0, text.Length, _encoded, 0)] = 0;
            return _encoded;
        }

        // 64-bit FNV-1a
        private static long HashOf(byte* bytes, int length)
        {
            ulong hash = 0xcbf29ce484222325;
            for (int i = 0; i < length; i++)
            {
                hash = unchecked((hash ^ bytes[i]) * 0x100000001b3);
            }
            return unchecked((long)hash);
        }
    }
}
