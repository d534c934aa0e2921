#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;

namespace Throng
{
    /// <summary>A view of a field of bytes. It is valid for as long as the values that it came from.</summary>
    public readonly struct ByteList : IReadOnlyList<byte>
    {
        private readonly ThrongValues _values;
        private readonly int _field;

        internal ByteList(in ThrongValues values, int field)
        {
            _values = values;
            _field = field;
        }

        /// <inheritdoc/>
        public int Count => _values.ReadBytes(_field, 0, default);

        /// <inheritdoc/>
        public byte this[int index]
        {
            get
            {
                Span<byte> one = stackalloc byte[1];
                bool isFound = index >= 0 && index < _values.ReadBytes(_field, index, one);
                return isFound ? one[0] : throw new ArgumentOutOfRangeException(nameof(index));
            }
        }

        /// <summary>Copies the bytes, and returns how many there are. It throws if they do not all fit.</summary>
        public int CopyTo(Span<byte> destination)
        {
            int count = _values.ReadBytes(_field, 0, destination);
            return count <= destination.Length ? count : throw new ArgumentException($"There are {count} bytes.", nameof(destination));
        }

        /// <summary>Returns a copy of the bytes.</summary>
        public byte[] ToArray()
        {
            int count = Count;
            byte[] copy = count == 0 ? Array.Empty<byte>() : new byte[count];
            CopyTo(copy);
            return copy;
        }

        /// <summary>Replaces the bytes, if the values are writable.</summary>
        public void Set(ReadOnlySpan<byte> bytes) => _values.SetBytes(_field, bytes);

        /// <summary>Enumerates with no garbage.</summary>
        public Enumerator GetEnumerator() => new Enumerator(this);

        IEnumerator<byte> IEnumerable<byte>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>What <c>foreach</c> uses.</summary>
        public struct Enumerator : IEnumerator<byte>
        {
            private readonly ByteList _list;
            private int _index;

            internal Enumerator(ByteList list)
            {
                _list = list;
                _index = -1;
            }

            /// <inheritdoc/>
            public readonly byte Current => _list[_index];

            readonly object? IEnumerator.Current => Current;

            /// <inheritdoc/>
            public bool MoveNext() => ++_index < _list.Count;

            /// <inheritdoc/>
            public void Reset() => _index = -1;

            /// <inheritdoc/>
            public readonly void Dispose()
            {
            }
        }
    }
}
