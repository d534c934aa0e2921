#nullable enable
using System;
using System.Collections.Generic;
using Throng.Interop;

namespace Throng
{
    /// <summary>What the server's game declares. It is a copy, so it outlives the connection.</summary>
    public sealed class ThrongSchema
    {
        private readonly IReadOnlyList<FieldLayout>[] _sections = new IReadOnlyList<FieldLayout>[(int)SchemaSection.Replies + 1];

        internal unsafe ThrongSchema(IntPtr client)
        {
            for (int section = 0; section < _sections.Length; section++)
            {
                var layouts = new List<FieldLayout>();
                NativeDeclaration next;
                while (NativeMethods.throng_schema_at(client, section, layouts.Count, &next) >= 0)
                {
                    layouts.Add(new FieldLayout((SchemaSection)section, Utf8.Decode(next.Name), next.Layout, (EntityTraits)next.Traits));
                }
                _sections[section] = layouts.AsReadOnly();
            }
        }

        /// <summary>The entity types.</summary>
        public IReadOnlyList<FieldLayout> Types => _sections[(int)SchemaSection.Types];

        /// <summary>The input.</summary>
        public FieldLayout Input => _sections[(int)SchemaSection.Input][0];

        /// <summary>The events.</summary>
        public IReadOnlyList<FieldLayout> Events => _sections[(int)SchemaSection.Events];

        /// <summary>The requests.</summary>
        public IReadOnlyList<FieldLayout> Requests => _sections[(int)SchemaSection.Requests];

        /// <summary>The replies, with the names and the order of the requests.</summary>
        public IReadOnlyList<FieldLayout> Replies => _sections[(int)SchemaSection.Replies];

        /// <summary>Returns the index of a declaration in its section, or -1 if there is none of that name.</summary>
        public int IndexOf(SchemaSection section, string name)
        {
            IReadOnlyList<FieldLayout> layouts = _sections[(int)section];
            for (int i = 0; i < layouts.Count; i++)
            {
                if (layouts[i].Name == name)
                {
                    return i;
                }
            }
            return -1;
        }

        internal void Bind(Requirement requirement)
        {
            FieldLayout layout = _sections[(int)requirement.Section][IndexOf(requirement.Section, requirement.Name)];
            layout.Requirement = requirement;
            layout.Bind(requirement.Fields);
        }
    }
}
