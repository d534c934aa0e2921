#nullable enable
using System;
using Throng.Interop;

namespace Throng
{
    /// <summary>
    /// Where a <see cref="ThrongValues"/> finds its fields. That struct holds no pointer, and asks its source at every
    /// access, under <see cref="Lock"/>. So no copy of it that a program keeps can reach memory that has been freed.
    /// </summary>
    internal abstract class ValueSource
    {
        protected ValueSource(NativeClient? native)
        {
            Native = native;
        }

        /// <summary>Null if the fields were copied from the start.</summary>
        internal NativeClient? Native { get; }

        internal object Lock => Native ?? (object)this;

        internal virtual bool IsWritable => false;

        /// <summary>The fields, if they are no longer in native memory.</summary>
        internal virtual ValueCopy? Copy => null;

        /// <summary>Returns the native values, or throws if those of that version are gone. There must be no copy.</summary>
        internal abstract IntPtr PointerFor(long version);
    }

    /// <summary>Fields that last for as long as a program keeps them.</summary>
    internal sealed class CopiedSource : ValueSource
    {
        internal CopiedSource(ValueCopy copy)
            : base(null)
        {
            Copy = copy;
        }

        internal override ValueCopy Copy { get; }

        internal override IntPtr PointerFor(long version) => throw new InvalidOperationException("A copy has no native values.");
    }

    /// <summary>Native values that are valid from <see cref="Open"/> to <see cref="Close"/>. It is reused, to make no garbage.</summary>
    internal sealed class ScopedSource : ValueSource
    {
        private readonly string _staleMessage;
        private IntPtr _pointer;
        private long _version;

        internal ScopedSource(NativeClient native, bool isWritable, string staleMessage)
            : base(native)
        {
            IsWritable = isWritable;
            _staleMessage = staleMessage;
        }

        internal override bool IsWritable { get; }

        internal ThrongValues Open(IntPtr pointer, FieldLayout layout)
        {
            _pointer = pointer;
            return new ThrongValues(this, layout, ++_version);
        }

        internal void Close() => _version++;

        internal override IntPtr PointerFor(long version)
        {
            if (Native!.IsClosed)
            {
                throw new ObjectDisposedException(nameof(ThrongClient));
            }
            return version == _version ? _pointer : throw new InvalidOperationException(_staleMessage);
        }
    }
}
