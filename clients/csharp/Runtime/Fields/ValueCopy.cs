#nullable enable
using System;

namespace Throng
{
    /// <summary>Fields that have been copied out of native memory. They never change.</summary>
    internal sealed class ValueCopy
    {
        /// <summary>The values of a layout with no fields.</summary>
        private static readonly ValueCopy s_empty = new ValueCopy(0);

        private ValueCopy(int count)
        {
            Words = new long[count];
            Objects = new object[count];
        }

        /// <summary>Each whole and flag, and the bits of each real and angle.</summary>
        internal long[] Words { get; }

        /// <summary>Each text's string, and each list's, bytes' or rows' array.</summary>
        internal object[] Objects { get; }

        internal static ValueCopy Of(in ThrongValues values)
        {
            FieldLayout layout = values.Layout;
            ValueCopy copy = layout.Fields.Count == 0 ? s_empty : new ValueCopy(layout.Fields.Count);
            for (int i = 0; i < layout.Fields.Count; i++)
            {
                switch (layout[i].Kind)
                {
                    case FieldKind.Whole:
                        copy.Words[i] = values.GetWhole(i);
                        break;
                    case FieldKind.Flag:
                        copy.Words[i] = values.GetFlag(i) ? 1 : 0;
                        break;
                    case FieldKind.Real:
                    case FieldKind.Angle:
                        copy.Words[i] = BitConverter.DoubleToInt64Bits(values.GetReal(i));
                        break;
                    case FieldKind.Text:
                        copy.Objects[i] = values.GetText(i);
                        break;
                    case FieldKind.List:
                        copy.Objects[i] = values.GetList(i).ToArray();
                        break;
                    case FieldKind.Bytes:
                        copy.Objects[i] = values.GetBytes(i).ToArray();
                        break;
                    case FieldKind.Rows:
                        copy.Objects[i] = RowsOf(values.GetRows(i));
                        break;
                }
            }
            return copy;
        }

        private static ValueCopy[] RowsOf(in RowList<ThrongValues> rows)
        {
            var copies = new ValueCopy[rows.Count];
            for (int i = 0; i < copies.Length; i++)
            {
                copies[i] = Of(rows[i]);
            }
            return copies;
        }
    }
}
