#nullable enable
using System;
using Throng.Interop;

namespace Throng
{
    // A setter that refuses a value throws ArgumentOutOfRangeException, and the field keeps what it had.
    public readonly unsafe partial struct ThrongValues
    {
        private IntPtr WritablePointer
        {
            get
            {
                if (!Source.IsWritable)
                {
                    throw new InvalidOperationException(
                        $"These fields of {Layout} are read-only. A game sets the next input, a request, and a prediction step's fields.");
                }
                IntPtr values = Source.PointerFor(_version);
                bool isFound = _rowsField == NotARow || NativeMethods.throng_edit_row_at(values, _rowsField, _rowIndex, &values) >= 0;
                return isFound ? values : throw RowGone();
            }
        }

        /// <summary>Sets a whole, which must be within the field's range.</summary>
        public void SetWhole(FieldRef field, long value) => SetWord(Layout.Resolve(field, FieldKind.Whole), value);

        /// <summary>Sets a flag.</summary>
        public void SetFlag(FieldRef field, bool value) => SetWord(Layout.Resolve(field, FieldKind.Flag), value ? 1 : 0);

        /// <summary>Sets a real, which must be within the field's range, or an angle in radians. It is rounded to the field's step.</summary>
        public void SetReal(FieldRef field, double value)
        {
            int index = Layout.Resolve(field, FieldKind.Real);
            lock (Source.Lock)
            {
                CheckSet(NativeMethods.throng_set_real_at(WritablePointer, index, value), index);
            }
        }

        /// <summary>Sets a text, whose UTF-8 must fit in the field.</summary>
        public void SetText(FieldRef field, string value)
        {
            int index = Layout.Resolve(field, FieldKind.Text);
            lock (Source.Lock)
            {
                IntPtr values = WritablePointer;
                if (Utf8.Checked(value).Length > Layout[index].Capacity)
                {
                    throw OutOfRange(index);
                }
                fixed (byte* text = Source.Native!.Texts.Encode(value))
                {
                    CheckSet(NativeMethods.throng_set_text_at(values, index, text), index);
                }
            }
        }

        /// <summary>Replaces a list's numbers.</summary>
        public void SetList(FieldRef field, ReadOnlySpan<int> value)
        {
            int index = Layout.Resolve(field, FieldKind.List);
            lock (Source.Lock)
            {
                fixed (int* numbers = &Spans.Start(value))
                {
                    CheckSet(NativeMethods.throng_set_list_at(WritablePointer, index, numbers, value.Length), index);
                }
            }
        }

        /// <summary>Replaces a field's bytes.</summary>
        public void SetBytes(FieldRef field, ReadOnlySpan<byte> value)
        {
            int index = Layout.Resolve(field, FieldKind.Bytes);
            lock (Source.Lock)
            {
                fixed (byte* bytes = &Spans.Start(value))
                {
                    CheckSet(NativeMethods.throng_set_bytes_at(WritablePointer, index, bytes, value.Length), index);
                }
            }
        }

        internal void ResizeRows(int index, int count)
        {
            lock (Source.Lock)
            {
                CheckSet(NativeMethods.throng_resize_rows_at(WritablePointer, index, count), index);
            }
        }

        private void SetWord(int index, long value)
        {
            lock (Source.Lock)
            {
                CheckSet(NativeMethods.throng_set_whole_at(WritablePointer, index, value), index);
            }
        }

        private void CheckSet(int result, int index)
        {
            if (result < 0)
            {
                throw OutOfRange(index);
            }
        }

        private ArgumentOutOfRangeException OutOfRange(int index) =>
            new ArgumentOutOfRangeException(Layout[index].Name, $"The field {Layout[index]} of {Layout} takes {Layout[index].DescribeLimits()}.");
    }
}
