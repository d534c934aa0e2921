#nullable enable
using System;
using System.ComponentModel;
using Throng.Interop;

namespace Throng
{
    /// <summary>For generated code: a field or a column that the server must have.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public sealed class RequiredField
    {
        /// <summary>Names a field, its kind, and its columns if it holds rows.</summary>
        public RequiredField(string name, FieldKind kind, params RequiredField[] columns)
        {
            Name = Utf8.Checked(name);
            Kind = kind;
            Columns = (RequiredField[])columns.Clone();
        }

        internal string Name { get; }

        internal FieldKind Kind { get; }

        internal RequiredField[] Columns { get; }
    }

    /// <summary>A declaration that generated code needs of the server, and the code to run for its entities or events.</summary>
    internal sealed class Requirement
    {
        internal Requirement(SchemaSection section, string name, RequiredField[] fields)
        {
            Section = section;
            Name = Utf8.Checked(name);
            Fields = (RequiredField[])fields.Clone();
        }

        internal SchemaSection Section { get; }

        internal string Name { get; }

        internal RequiredField[] Fields { get; }

        internal Func<ThrongEntity?>? CreateEntity { get; set; }

        internal Action<ThrongEntity>? Entered { get; set; }

        internal Action<ThrongEntity>? Updated { get; set; }

        internal Action<ThrongEntity, LeaveReason>? Left { get; set; }

        internal Action<GameEvent>? Received { get; set; }

        internal void Register(IntPtr client)
        {
            Register(client, null, null, default);
            foreach (RequiredField field in Fields)
            {
                Register(client, field.Name, null, field.Kind);
                foreach (RequiredField column in field.Columns)
                {
                    Register(client, field.Name, column.Name, column.Kind);
                }
            }
        }

        private unsafe void Register(IntPtr client, string? field, string? column, FieldKind kind)
        {
            fixed (byte* name = Utf8.Encode(Name), fieldName = Utf8.Encode(field), columnName = Utf8.Encode(column))
            {
                NativeClient.Check(NativeMethods.throng_require(client, (int)Section, name, fieldName, columnName, (int)kind));
            }
        }
    }
}
