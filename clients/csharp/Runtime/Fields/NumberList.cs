#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;

namespace Throng
{
    /// <summary>A view of a field of numbers. It is valid for as long as the values that it came from.</summary>
    public readonly struct NumberList : IReadOnlyList<int>
    {
        private readonly ThrongValues _values;
        private readonly int _field;

        internal NumberList(in ThrongValues values, int field)
        {
            _values = values;
            _field = field;
        }

        /// <inheritdoc/>
        public int Count => _values.ReadList(_field, default);

        /// <inheritdoc/>
        public int this[int index]
        {
            get
            {
                if ((uint)index >= (uint)Count)
                {
                    throw new ArgumentOutOfRangeException(nameof(index));
                }
                // The native library copies a list only from its start. A list has at most 255 numbers.
                Span<int> numbers = stackalloc int[index + 1];
                _values.ReadList(_field, numbers);
                return numbers[index];
            }
        }

        /// <summary>Copies the numbers, and returns how many there are. It throws if they do not all fit.</summary>
        public int CopyTo(Span<int> destination)
        {
            int count = _values.ReadList(_field, destination);
            return count <= destination.Length ? count : throw new ArgumentException($"There are {count} numbers.", nameof(destination));
        }

        /// <summary>Returns a copy of the numbers.</summary>
        public int[] ToArray()
        {
            int count = Count;
            int[] copy = count == 0 ? Array.Empty<int>() : new int[count];
            CopyTo(copy);
            return copy;
        }

        /// <summary>Replaces the numbers, if the values are writable.</summary>
        public void Set(ReadOnlySpan<int> numbers) => _values.SetList(_field, numbers);

        /// <summary>Enumerates with no garbage.</summary>
        public Enumerator GetEnumerator() => new Enumerator(this);

        IEnumerator<int> IEnumerable<int>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>What <c>foreach</c> uses.</summary>
        public struct Enumerator : IEnumerator<int>
        {
            private readonly NumberList _list;
            private int _index;

            internal Enumerator(NumberList list)
            {
                _list = list;
                _index = -1;
            }

            /// <inheritdoc/>
            public readonly int Current => _list[_index];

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
