#nullable enable
using System;
using Throng.Interop;

namespace Throng
{
    // The mirror: the entities in view, and what happens to them.
    public unsafe partial class ThrongClient
    {
        private readonly EntityTable _entities;
        private readonly ScopedSource _eventValues;
        private Timeline _timeline;
        private ThrongEntity? _reportedAvatar;
        private ThrongEntity? _changedEntity;
        private int[] _changedFields = Array.Empty<int>();
        private int _changedCount;

        /// <summary>The schema has arrived. Entities enter after this.</summary>
        public event Action? Joined;

        /// <summary>An entity has come into view.</summary>
        public event Action<ThrongEntity>? EntityEntered;

        /// <summary>An entity's fields or motion have changed. <see cref="ThrongEntity.HasChanged"/> says which fields.</summary>
        public event Action<ThrongEntity>? EntityUpdated;

        /// <summary>An entity has left, with its final fields and pose. Every entity leaves before <see cref="Ended"/>.</summary>
        public event Action<ThrongEntity, LeaveReason>? EntityLeft;

        /// <summary>The player has another avatar, which has already entered, or has none.</summary>
        public event Action<ThrongEntity?>? AvatarChanged;

        /// <summary>The game has sent an event.</summary>
        public event Action<GameEvent>? EventReceived;

        /// <summary>The player is in another world, with its own ticks. Every entity has left.</summary>
        public event Action? Teleported;

        /// <summary>What the server's game declares, or null unless the client has joined.</summary>
        public ThrongSchema? Schema { get; private set; }

        /// <summary>The moment that the game shows. The default is extrapolated.</summary>
        public Timeline Timeline
        {
            get => _timeline;
            set
            {
                lock (_native)
                {
                    NativeClient.Check(NativeMethods.throng_set_timeline(_native.Pointer, (int)value));
                    _timeline = value;
                }
            }
        }

        /// <summary>The entities in view.</summary>
        public EntityCollection<ThrongEntity> Entities => All<ThrongEntity>();

        /// <summary>The player's own entity, or null if there is none.</summary>
        public ThrongEntity? Avatar
        {
            get
            {
                lock (_native)
                {
                    return IsJoined ? _entities.Find(NativeMethods.throng_avatar(_native.Pointer)) : null;
                }
            }
        }

        /// <summary>Returns the entities in view that are of a generated class.</summary>
        public EntityCollection<T> All<T>()
            where T : ThrongEntity => new EntityCollection<T>(_entities);

        /// <summary>Returns the entity with this id, or null if it is not in view.</summary>
        public ThrongEntity? Find(long id)
        {
            lock (_native)
            {
                return _entities.Find(id);
            }
        }

        internal ReadOnlySpan<int> ChangedFieldsOf(ThrongEntity entity)
        {
            lock (_native)
            {
                return _changedFields.AsSpan(0, entity == _changedEntity ? _changedCount : 0);
            }
        }

        private void DispatchWorldEvent(in NativeEvent next)
        {
            switch (next.Kind)
            {
                case NativeEventKind.World:
                    OnWorld();
                    break;
                case NativeEventKind.Entered:
                    OnEntered(_entities.Enter(next.Entity));
                    break;
                case NativeEventKind.Updated:
                    OnUpdated(_entities.Find(next.Entity)!);
                    break;
                case NativeEventKind.Left:
                    OnLeft(_entities.Leave(next.Entity, next.Values), (LeaveReason)next.Code);
                    break;
                case NativeEventKind.Game:
                    OnGameEvent(next);
                    break;
                case NativeEventKind.Reconciled:
                    Raise((handlers, at) => handlers?.Invoke(at.Tick, at.Number), Reconciled, (next.Tick, next.Number));
                    break;
                case NativeEventKind.Teleported:
                    Raise(Teleported);
                    break;
            }
        }

        private void OnWorld()
        {
            Schema = new ThrongSchema(_native.Pointer);
            _requirements.ForEach(Schema.Bind);
            _input = _inputValues.Open(NativeMethods.throng_input(_native.Pointer), Schema.Input);
            SetState(ClientState.Joined);
            Raise(Joined);
        }

        private void ForgetWorld()
        {
            _inputValues.Close();
            _reportedAvatar = null;
            Schema = null;
        }

        private void OnEntered(ThrongEntity entity)
        {
            Raise(EntityEntered, entity);
            Raise(entity.Type.Requirement?.Entered, entity);
            ReportAvatar();
        }

        private void OnUpdated(ThrongEntity entity)
        {
            entity.Source.Refresh();
            Span<int> changed = Spans.Reuse(ref _changedFields, entity.Type.Fields.Count);
            fixed (int* indices = changed)
            {
                _changedCount = (int)NativeClient.Check(NativeMethods.throng_changed_fields(_native.Pointer, indices, changed.Length));
            }
            _changedEntity = entity;
            Raise(EntityUpdated, entity);
            Raise(entity.Type.Requirement?.Updated, entity);
            Raise(updated => updated.RaiseUpdated(), entity);
            _changedEntity = null;
            ReportAvatar();
        }

        private void OnLeft(ThrongEntity entity, LeaveReason reason)
        {
            Raise(EntityLeft, entity, reason);
            Raise(entity.Type.Requirement?.Left, entity, reason);
            Raise((left, why) => left.RaiseLeft(why), entity, reason);
            ReportAvatar();
        }

        private void OnGameEvent(in NativeEvent next)
        {
            FieldLayout layout = Schema!.Events[NativeMethods.throng_declaration_index(next.Values)];
            var received = new GameEvent(next.Tick, _eventValues.Open(next.Values, layout));
            Raise(EventReceived, received);
            Raise(layout.Requirement?.Received, received);
            _eventValues.Close();
        }

        private void ReportAvatar()
        {
            ThrongEntity? avatar = Avatar;
            if (avatar != _reportedAvatar && (avatar == null || avatar.ListPosition >= 0))
            {
                _reportedAvatar = avatar;
                Raise(AvatarChanged, avatar);
            }
        }
    }
}
