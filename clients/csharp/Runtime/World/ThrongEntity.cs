#nullable enable
using System;
using Throng.Interop;

namespace Throng
{
    /// <summary>
    /// An entity, from when it enters the player's view. It is safe to keep: once it has left, it gives its final fields
    /// and pose. One that comes back into view is a new object with the same id.
    /// </summary>
    public class ThrongEntity
    {
        private ThrongClient? _client;
        private EntitySource? _source;
        private PredictedSource? _predicted;

        /// <summary>Only a client makes entities.</summary>
        protected internal ThrongEntity()
        {
        }

        /// <summary>Its fields or its motion have changed. <see cref="HasChanged"/> says which fields.</summary>
        public event Action? Updated;

        /// <summary>It has left the player's view.</summary>
        public event Action<LeaveReason>? Left;

        /// <summary>The id, which is the same for every player.</summary>
        public long Id => Source.Id;

        /// <summary>The entity's type.</summary>
        public FieldLayout Type => Source.Type;

        /// <summary>Whatever the game wants to keep with the entity, such as its GameObject.</summary>
        public object? UserData { get; set; }

        /// <summary>Whether it has left the player's view, or the client has been disposed.</summary>
        public bool HasLeft => Source.HasLeft;

        /// <summary>What the entity is to this player.</summary>
        public EntityRole Role => (EntityRole)Current.Role;

        /// <summary>The tick of its latest change.</summary>
        public long UpdatedTick => Current.UpdatedTick;

        /// <summary>A live view of its fields, as the server has them.</summary>
        public ThrongValues Values => new ThrongValues(Source, Type, 0);

        /// <summary>
        /// A live view of its fields after all the inputs so far. They differ from <see cref="Values"/> only for the avatar,
        /// with <see cref="ThrongClient.PredictsFields"/>.
        /// </summary>
        public ThrongValues PredictedValues => new ThrongValues(_predicted ??= new PredictedSource(Source), Type, 0);

        /// <summary>Where to draw it in this frame, on the client's <see cref="ThrongClient.Timeline"/>.</summary>
        public ThrongPose Pose => GetPose(DrawnKind);

        /// <summary>The orientation that goes with <see cref="Pose"/>.</summary>
        public ThrongOrientation Orientation => GetOrientation(DrawnKind);

        /// <summary>The entity that this one is attached to, or null if there is none in view.</summary>
        public ThrongEntity? Parent
        {
            get
            {
                lock (Source.Lock)
                {
                    return HasLeft ? null : Client.Find(NativeMethods.throng_parent(Source.Native!.Pointer, Id));
                }
            }
        }

        /// <summary>The indices of the fields that the update being reported has changed. At other times it is empty.</summary>
        public ReadOnlySpan<int> ChangedFields => Client.ChangedFieldsOf(this);

        internal EntitySource Source => _source ?? throw NotAttached();

        internal int ListPosition { get; set; } = -1;

        /// <summary>A predicted avatar is drawn in the present on either timeline, and so is whatever is attached to it.</summary>
        internal PoseKind DrawnKind
        {
            get
            {
                const int ChainLengthMax = 8;
                if (Client.Timeline == Timeline.Extrapolated)
                {
                    return PoseKind.Extrapolated;
                }
                lock (Source.Lock)
                {
                    IntPtr client = HasLeft || Client.Predictor == null ? default : Source.Native!.Pointer;
                    long avatar = client == default ? 0 : NativeMethods.throng_avatar(client);
                    long id = Id;
                    for (int i = 0; i < ChainLengthMax && avatar != 0 && id > 0 && id != avatar; i++)
                    {
                        id = NativeMethods.throng_parent(client, id);
                    }
                    return avatar != 0 && id == avatar ? PoseKind.Extrapolated : PoseKind.Interpolated;
                }
            }
        }

        private ThrongClient Client => _client ?? throw NotAttached();

        private NativeEntity Current
        {
            get
            {
                lock (Source.Lock)
                {
                    return Source.Current;
                }
            }
        }

        /// <summary>Returns whether the update being reported has changed a field. Outside a handler of updates it is false.</summary>
        public bool HasChanged(FieldRef field) => ChangedFields.IndexOf(Type.Resolve(field)) >= 0;

        /// <summary>Returns its pose at a moment of the caller's choice.</summary>
        public ThrongPose GetPose(PoseKind kind)
        {
            lock (Source.Lock)
            {
                return Source.GetPose(kind);
            }
        }

        /// <summary>Returns the orientation of that pose. Without a full one in the type, it is a turn by the heading.</summary>
        public ThrongOrientation GetOrientation(PoseKind kind)
        {
            lock (Source.Lock)
            {
                return Source.GetOrientation(kind);
            }
        }

        /// <summary>Returns the dead-reckoned pose for any tick. It is not smoothed, so it jumps when a snapshot corrects it.</summary>
        public unsafe ThrongPose Estimate(double tick)
        {
            lock (Source.Lock)
            {
                if (HasLeft)
                {
                    return Source.GetPose(PoseKind.Latest);
                }
                ThrongPose pose;
                NativeClient.Check(NativeMethods.throng_estimate(Source.Native!.Pointer, Id, tick, &pose));
                return pose;
            }
        }

        /// <summary>
        /// Starts drawing it on its way to a position that the player has just ordered. It goes back if the server sends no
        /// new goal within three seconds.
        /// </summary>
        public void Anticipate(double x, double y, double z, double speed)
        {
            lock (Source.Lock)
            {
                if (!HasLeft)
                {
                    NativeClient.Check(NativeMethods.throng_anticipate(Source.Native!.Pointer, Id, x, y, z, speed));
                }
            }
        }

        /// <inheritdoc/>
        public override string ToString() => $"{Type} {Id}";

        internal void Attach(ThrongClient client, EntitySource source)
        {
            _client = client;
            _source = source;
        }

        internal void RaiseUpdated() => Updated?.Invoke();

        internal void RaiseLeft(LeaveReason reason) => Left?.Invoke(reason);

        private static InvalidOperationException NotAttached() => new InvalidOperationException("This entity was not made by a client.");
    }
}
