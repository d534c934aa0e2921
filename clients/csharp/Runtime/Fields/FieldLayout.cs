#nullable enable
using System;
using System.Collections.Generic;
using Throng.Interop;

namespace Throng
{
    /// <summary>The fields of an entity type, the input, an event, a request or a reply, or the columns of rows.</summary>
    public sealed class FieldLayout
    {
        private readonly List<FieldSpec> _fields = new List<FieldSpec>();
        private readonly Dictionary<string, int> _indices = new Dictionary<string, int>(StringComparer.Ordinal);
        private int[] _requiredIndices = Array.Empty<int>();

        internal unsafe FieldLayout(SchemaSection section, string name, IntPtr layout, EntityTraits traits)
        {
            Section = section;
            Name = name;
            Traits = traits;
            NativeField field;
            while (NativeMethods.throng_layout_at(layout, _fields.Count, &field) >= 0)
            {
                var spec = new FieldSpec(field, section);
                _indices[spec.Name] = _fields.Count;
                _fields.Add(spec);
            }
            Fields = _fields.AsReadOnly();
        }

        /// <summary>The part of the schema that this is in.</summary>
        public SchemaSection Section { get; }

        /// <summary>The name of the type, event, request or field of rows. The input's is empty.</summary>
        public string Name { get; }

        /// <summary>What the entities of this type have besides fields and a pose on the ground.</summary>
        public EntityTraits Traits { get; }

        /// <summary>The fields, in the order of their indices.</summary>
        public IReadOnlyList<FieldSpec> Fields { get; }

        /// <summary>What generated code has declared for this layout, if anything.</summary>
        internal Requirement? Requirement { get; set; }

        /// <summary>Returns a field's index, or -1 if there is no such field.</summary>
        public int IndexOf(string name) => _indices.TryGetValue(name, out int index) ? index : -1;

        /// <inheritdoc/>
        public override string ToString() => Name.Length == 0 ? "the input" : Name;

        internal FieldSpec this[int index] => _fields[index];

        /// <summary>Finds the fields that generated code needs. The native library has checked that they exist.</summary>
        internal void Bind(RequiredField[] required)
        {
            _requiredIndices = Array.ConvertAll(required, field => _indices[field.Name]);
            for (int i = 0; i < required.Length; i++)
            {
                _fields[_requiredIndices[i]].Columns?.Bind(required[i].Columns);
            }
        }

        internal int Resolve(in FieldRef field)
        {
            int index = field.Name != null ? IndexOf(field.Name) : field.Number;
            if (field.IsRequired)
            {
                index = (uint)index < (uint)_requiredIndices.Length ? _requiredIndices[index] : -1;
            }
            if ((uint)index >= (uint)_fields.Count)
            {
                throw new ArgumentException($"There is no field {field} in {this}, which has: {string.Join(", ", _fields)}.");
            }
            return index;
        }

        /// <summary>Takes an angle for a real.</summary>
        internal int Resolve(in FieldRef field, FieldKind kind)
        {
            int index = Resolve(field);
            FieldSpec found = _fields[index];
            if (found.Kind != kind && (found.Kind != FieldKind.Angle || kind != FieldKind.Real))
            {
                throw new ArgumentException($"The field {found} of {this} is of the kind {found.Kind}, and not {kind}.");
            }
            return index;
        }
    }
}
