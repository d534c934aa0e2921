#nullable enable
using System;
using Throng.Interop;

namespace Throng
{
    /// <summary>
    /// The fields of an entity, an input, an event, a request, a reply or a row. This is a view and not a copy. Once what
    /// it views is gone, it throws <see cref="InvalidOperationException"/>. <see cref="Copy"/> gives values that last.
    /// </summary>
    public readonly unsafe partial struct ThrongValues
    {
        private const int NotARow = -1;

        private readonly ValueSource? _source;
        private readonly FieldLayout? _layout;
        private readonly long _version;
        private readonly int _rowsField;
        private readonly int _rowIndex;

        internal ThrongValues(ValueSource source, FieldLayout layout, long version, int rowsField = NotARow, int rowIndex = 0)
        {
            _source = source;
            _layout = layout;
            _version = version;
            _rowsField = rowsField;
            _rowIndex = rowIndex;
        }

        /// <summary>Which fields there are, and what they belong to.</summary>
        public FieldLayout Layout => _layout ?? throw Unassigned();

        private ValueSource Source => _source ?? throw Unassigned();

        private ValueCopy? Copied
        {
            get
            {
                ValueCopy? copy = Source.Copy;
                if (copy == null || _rowsField == NotARow)
                {
                    return copy;
                }
                var rows = (ValueCopy[])copy.Objects[_rowsField];
                return _rowIndex < rows.Length ? rows[_rowIndex] : throw RowGone();
            }
        }

        private IntPtr Pointer
        {
            get
            {
                IntPtr values = Source.PointerFor(_version);
                bool isFound = _rowsField == NotARow || NativeMethods.throng_get_row_at(values, _rowsField, _rowIndex, &values) >= 0;
                return isFound ? values : throw RowGone();
            }
        }

        /// <summary>Returns a whole.</summary>
        public long GetWhole(FieldRef field) => GetWord(Layout.Resolve(field, FieldKind.Whole));

        /// <summary>Returns a flag.</summary>
        public bool GetFlag(FieldRef field) => GetWord(Layout.Resolve(field, FieldKind.Flag)) != 0;

        /// <summary>Returns a real, or an angle in radians.</summary>
        public double GetReal(FieldRef field)
        {
            int index = Layout.Resolve(field, FieldKind.Real);
            lock (Source.Lock)
            {
                if (Copied is ValueCopy copy)
                {
                    return BitConverter.Int64BitsToDouble(copy.Words[index]);
                }
                double value;
                NativeClient.Check(NativeMethods.throng_get_real_at(Pointer, index, &value));
                return value;
            }
        }

        /// <summary>Returns a text. One that was read lately is not allocated again.</summary>
        public string GetText(FieldRef field)
        {
            int index = Layout.Resolve(field, FieldKind.Text);
            lock (Source.Lock)
            {
                if (Copied is ValueCopy copy)
                {
                    return (string)copy.Objects[index];
                }
                byte* text;
                NativeClient.Check(NativeMethods.throng_get_text_at(Pointer, index, &text));
                return Source.Native!.Texts.Decode(text);
            }
        }

        /// <summary>Returns a view of a list of numbers.</summary>
        public NumberList GetList(FieldRef field) => new NumberList(this, Layout.Resolve(field, FieldKind.List));

        /// <summary>Returns a view of a field of bytes.</summary>
        public ByteList GetBytes(FieldRef field) => new ByteList(this, Layout.Resolve(field, FieldKind.Bytes));

        /// <summary>Returns a view of rows, whose fields are the columns.</summary>
        public RowList<ThrongValues> GetRows(FieldRef field) => GetRows(field, row => row);

        /// <summary>Returns a view of rows, each of which <paramref name="wrap"/> gives a type to.</summary>
        public RowList<T> GetRows<T>(FieldRef field, Func<ThrongValues, T> wrap) =>
            new RowList<T>(this, Layout.Resolve(field, FieldKind.Rows), wrap);

        /// <summary>Returns read-only values that never change or expire.</summary>
        public ThrongValues Copy()
        {
            lock (Source.Lock)
            {
                return new ThrongValues(new CopiedSource(Copied ?? ValueCopy.Of(this)), Layout, 0);
            }
        }

        /// <summary>Copies as many numbers as fit, and returns how many there are.</summary>
        internal int ReadList(int index, Span<int> destination)
        {
            lock (Source.Lock)
            {
                if (Copied is ValueCopy copy)
                {
                    return CopyPart<int>((int[])copy.Objects[index], 0, destination);
                }
                fixed (int* numbers = destination)
                {
                    return (int)NativeClient.Check(NativeMethods.throng_get_list_at(Pointer, index, numbers, destination.Length));
                }
            }
        }

        /// <summary>Copies as many bytes from <paramref name="start"/> on as fit, and returns how many there are in all.</summary>
        internal int ReadBytes(int index, int start, Span<byte> destination)
        {
            lock (Source.Lock)
            {
                if (Copied is ValueCopy copy)
                {
                    return CopyPart<byte>((byte[])copy.Objects[index], start, destination);
                }
                byte* bytes;
                int length = (int)NativeClient.Check(NativeMethods.throng_get_bytes_at(Pointer, index, &bytes));
                return CopyPart(new ReadOnlySpan<byte>(bytes, length), start, destination);
            }
        }

        internal int CountRows(int index)
        {
            lock (Source.Lock)
            {
                return Copied is ValueCopy copy
                    ? ((ValueCopy[])copy.Objects[index]).Length
                    : (int)NativeClient.Check(NativeMethods.throng_row_count_at(Pointer, index));
            }
        }

        internal ThrongValues Row(int index, int rowIndex) => new ThrongValues(Source, Layout[index].Columns!, _version, index, rowIndex);

        private static int CopyPart<T>(ReadOnlySpan<T> all, int start, Span<T> destination)
        {
            if (start < all.Length)
            {
                all.Slice(start, Math.Min(all.Length - start, destination.Length)).CopyTo(destination);
            }
            return all.Length;
        }

        private static InvalidOperationException Unassigned() => new InvalidOperationException("These values were never assigned.");

        private InvalidOperationException RowGone() => new InvalidOperationException($"Row {_rowIndex} of {Layout} is no longer there.");

        private long GetWord(int index)
        {
            lock (Source.Lock)
            {
                if (Copied is ValueCopy copy)
                {
                    return copy.Words[index];
                }
                long value;
                NativeClient.Check(NativeMethods.throng_get_whole_at(Pointer, index, &value));
                return value;
            }
        }
    }
}
