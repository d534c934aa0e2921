#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;

namespace Throng
{
    /// <summary>A view of a field of rows. It and its rows are valid for as long as the values that it came from.</summary>
    public readonly struct RowList<T> : IReadOnlyList<T>
    {
        private readonly ThrongValues _values;
        private readonly int _field;
        private readonly Func<ThrongValues, T> _wrap;

        internal RowList(in ThrongValues values, int field, Func<ThrongValues, T> wrap)
        {
            _values = values;
            _field = field;
            _wrap = wrap;
        }

        /// <inheritdoc/>
        public int Count => _values.CountRows(_field);

        /// <summary>Returns a view of whichever row is at this index, now and later.</summary>
        public T this[int index] =>
            (uint)index < (uint)Count ? _wrap(_values.Row(_field, index)) : throw new ArgumentOutOfRangeException(nameof(index));

        /// <summary>Drops the last rows, or adds rows of default values, if the values are writable.</summary>
        public void Resize(int count) => _values.ResizeRows(_field, count);

        /// <summary>Adds a row of default values, and returns it for its columns to be set.</summary>
        public T Add()
        {
            int index = Count;
            Resize(index + 1);
            return this[index];
        }

        /// <summary>Enumerates with no garbage.</summary>
        public Enumerator GetEnumerator() => new Enumerator(this);

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>What <c>foreach</c> uses.</summary>
        public struct Enumerator : IEnumerator<T>
        {
            private readonly RowList<T> _list;
            private int _index;

            internal Enumerator(RowList<T> list)
            {
                _list = list;
                _index = -1;
            }

            /// <inheritdoc/>
            public readonly T Current => _list[_index];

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
