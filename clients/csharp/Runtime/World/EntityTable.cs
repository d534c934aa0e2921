#nullable enable
using System;
using System.Collections.Generic;
using Throng.Interop;

namespace Throng
{
    /// <summary>
    /// Keeps one object for each entity in the mirror. The mirror takes in a whole tick before it reports any of it, so an
    /// entity can be found by its id a moment before it is listed.
    /// </summary>
    internal sealed unsafe class EntityTable
    {
        private readonly ThrongClient _client;
        private readonly NativeClient _native;
        private readonly Dictionary<long, ThrongEntity> _byId = new Dictionary<long, ThrongEntity>();
        private readonly List<ThrongEntity> _listed = new List<ThrongEntity>();

        internal EntityTable(ThrongClient client, NativeClient native)
        {
            _client = client;
            _native = native;
        }

        internal ThrongEntity? Find(long id)
        {
            if (_byId.TryGetValue(id, out ThrongEntity? entity))
            {
                return entity;
            }
            NativeEntity found;
            if (_native.IsClosed || NativeMethods.throng_find_entity(_native.Pointer, id, &found) < 0)
            {
                return null;
            }
            FieldLayout type = _client.Schema!.Types[NativeMethods.throng_declaration_index(found.Values)];
            entity = type.Requirement?.CreateEntity?.Invoke() ?? new ThrongEntity();
            entity.Attach(_client, new EntitySource(_native, found, type));
            _byId.Add(id, entity);
            return entity;
        }

        internal T? Next<T>(ref int position)
            where T : ThrongEntity
        {
            lock (_native)
            {
                while (position < _listed.Count)
                {
                    if (_listed[position++] is T found)
                    {
                        return found;
                    }
                }
                return null;
            }
        }

        internal ThrongEntity Enter(long id)
        {
            ThrongEntity entity = Find(id)!;
            entity.ListPosition = _listed.Count;
            _listed.Add(entity);
            return entity;
        }

        internal ThrongEntity Leave(long id, IntPtr finalValues)
        {
            ThrongEntity entity = _byId[id];
            entity.Source.Freeze(finalValues, PoseKind.Latest);
            _byId.Remove(id);
            ThrongEntity last = _listed[_listed.Count - 1];
            last.ListPosition = entity.ListPosition;
            _listed[last.ListPosition] = last;
            _listed.RemoveAt(_listed.Count - 1);
            return entity;
        }

        /// <summary>Leaves each entity as it was drawn, before the native client is destroyed.</summary>
        internal void FreezeAll()
        {
            foreach (ThrongEntity entity in _byId.Values)
            {
                entity.Source.Freeze(entity.Source.Current.Values, entity.DrawnKind);
            }
            _byId.Clear();
            _listed.Clear();
        }
    }
}
