#nullable enable
using System;
using System.ComponentModel;
using System.Globalization;

namespace Throng
{
    /// <summary>Says which field is meant. A name or an index converts to it.</summary>
    public readonly struct FieldRef
    {
        private FieldRef(string? name, int number, bool isRequired)
        {
            Name = name;
            Number = number;
            IsRequired = isRequired;
        }

        internal string? Name { get; }

        internal int Number { get; }

        internal bool IsRequired { get; }

        /// <summary>Refers to a field by its name.</summary>
        public static implicit operator FieldRef(string name) =>
            new FieldRef(name ?? throw new ArgumentNullException(nameof(name)), 0, false);

        /// <summary>Refers to a field by its index in <see cref="FieldLayout.Fields"/>.</summary>
        public static implicit operator FieldRef(int index) => new FieldRef(null, index, false);

        /// <summary>For generated code: refers to a field by its position among those that the code required.</summary>
        [EditorBrowsable(EditorBrowsableState.Never)]
        public static FieldRef Required(int position) => new FieldRef(null, position, true);

        /// <inheritdoc/>
        public override string ToString() => Name ?? Number.ToString(CultureInfo.InvariantCulture);
    }
}
