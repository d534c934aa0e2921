#nullable enable
using System.Collections;
using System.Collections.Generic;

namespace Throng
{
    /// <summary>
    /// A live view of the entities in view that are of one class, in no particular order. A <c>foreach</c> over it makes
    /// no garbage.
    /// </summary>
    public readonly struct EntityCollection<T> : IReadOnlyCollection<T>
        where T : ThrongEntity
    {
        private readonly EntityTable? _table;

        internal EntityCollection(EntityTable table)
        {
            _table = table;
        }

        /// <summary>Counts the entities, by going through them.</summary>
        public int Count
        {
            get
            {
                int count = 0;
                for (Enumerator each = GetEnumerator(); each.MoveNext();)
                {
                    count++;
                }
                return count;
            }
        }

        /// <summary>Enumerates with no garbage.</summary>
        public Enumerator GetEnumerator() => new Enumerator(_table);

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>What <c>foreach</c> uses.</summary>
        public struct Enumerator : IEnumerator<T>
        {
            private readonly EntityTable? _table;
            private int _position;
            private T? _current;

            internal Enumerator(EntityTable? table)
            {
                _table = table;
                _position = 0;
                _current = null;
            }

            /// <inheritdoc/>
            public readonly T Current => _current!;

            readonly object IEnumerator.Current => Current;

            /// <inheritdoc/>
            public bool MoveNext()
            {
                _current = _table?.Next<T>(ref _position);
                return _current != null;
            }

            /// <inheritdoc/>
            public void Reset() => _position = 0;

            /// <inheritdoc/>
            public readonly void Dispose()
            {
            }
        }
    }
}
