#nullable enable
using System;
using Throng.Interop;

namespace Throng
{
    /// <summary>What the schema says of one field or column.</summary>
    public sealed class FieldSpec
    {
        private readonly NativeField _limits;

        internal unsafe FieldSpec(in NativeField field, SchemaSection section)
        {
            _limits = field;
            Name = Utf8.Decode(field.Name);
            Columns = Kind == FieldKind.Rows ? new FieldLayout(section, Name, field.Columns, EntityTraits.None) : null;
        }

        /// <summary>The name, as the server spells it.</summary>
        public string Name { get; }

        /// <summary>What the field holds.</summary>
        public FieldKind Kind => (FieldKind)_limits.Kind;

        /// <summary>The columns, if the field holds rows.</summary>
        public FieldLayout? Columns { get; }

        /// <summary>Whether only the entity's owner gets the field.</summary>
        public bool IsOwnerOnly => _limits.IsOwnerOnly != 0;

        /// <summary>The most numbers, rows, bytes or bytes of UTF-8 that the field holds.</summary>
        public int Capacity => (int)_limits.Capacity;

        /// <summary>The least value of a whole, or of a list's numbers.</summary>
        public long WholeMin => _limits.WholeMin;

        /// <summary>The greatest value of a whole, or of a list's numbers.</summary>
        public long WholeMax => _limits.WholeMax;

        /// <summary>The least value of a real.</summary>
        public double RealMin => _limits.RealMin;

        /// <summary>The greatest value of a real.</summary>
        public double RealMax => _limits.RealMax;

        /// <summary>The step to which a real is rounded.</summary>
        public double RealStep => _limits.RealStep;

        /// <inheritdoc/>
        public override string ToString() => Name;

        /// <summary>Says what the field takes, for the message of an exception.</summary>
        internal string DescribeLimits() => FormattableString.Invariant(Kind switch
        {
            FieldKind.Whole => $"a number from {WholeMin} to {WholeMax}",
            FieldKind.Real => $"a number from {RealMin} to {RealMax}",
            FieldKind.Text => $"at most {Capacity} bytes of UTF-8",
            FieldKind.List => $"at most {Capacity} numbers from {WholeMin} to {WholeMax}",
            FieldKind.Bytes => $"at most {Capacity} bytes",
            FieldKind.Rows => $"from 0 to {Capacity} rows",
            _ => (FormattableString)$"a finite number",
        });
    }
}
