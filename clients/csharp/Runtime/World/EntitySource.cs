#nullable enable
using System;
using Throng.Interop;

namespace Throng
{
    /// <summary>
    /// An entity's state: in the mirror while it is in view, and in a copy once it has left. The caller holds the lock.
    /// </summary>
    internal sealed unsafe class EntitySource : ValueSource
    {
        private NativeEntity _entity;
        private long _foundAtPoll;
        private ValueCopy? _finalValues;
        private ThrongPose _finalPose;
        private ThrongOrientation _finalOrientation;

        internal EntitySource(NativeClient native, in NativeEntity entity, FieldLayout type)
            : base(native)
        {
            _entity = entity;
            _foundAtPoll = native.PollCount;
            Id = entity.Id;
            Type = type;
        }

        internal long Id { get; }

        internal FieldLayout Type { get; }

        internal bool HasLeft => _finalValues != null;

        internal override ValueCopy? Copy => _finalValues;

        /// <summary>The entity as of the latest poll. Its pointers mean nothing once it has left.</summary>
        internal ref readonly NativeEntity Current
        {
            get
            {
                if (!HasLeft)
                {
                    Refresh();
                }
                return ref _entity;
            }
        }

        /// <summary>Reads the entity from the mirror. Each update must, since a leave does not give the role or the tick.</summary>
        internal void Refresh()
        {
            IntPtr client = Native!.Pointer;
            if (_foundAtPoll != Native.PollCount)
            {
                NativeEntity found;
                NativeClient.Check(NativeMethods.throng_find_entity(client, Id, &found));
                _entity = found;
                _foundAtPoll = Native.PollCount;
            }
        }

        internal override IntPtr PointerFor(long version) => Current.Values;

        internal ThrongPose GetPose(PoseKind kind)
        {
            ThrongPose pose = _finalPose;
            if (!HasLeft)
            {
                CheckPose(NativeMethods.throng_get_pose(Native!.Pointer, Id, (int)kind, &pose));
            }
            return pose;
        }

        internal ThrongOrientation GetOrientation(PoseKind kind)
        {
            ThrongOrientation orientation = _finalOrientation;
            if (!HasLeft)
            {
                CheckPose(NativeMethods.throng_get_orientation(Native!.Pointer, Id, (int)kind, &orientation));
            }
            return orientation;
        }

        /// <summary>Copies what the mirror is about to free.</summary>
        internal void Freeze(IntPtr finalValues, PoseKind kind)
        {
            _entity.Values = finalValues;
            _foundAtPoll = Native!.PollCount;
            _finalPose = GetPose(kind);
            _finalOrientation = GetOrientation(kind);
            _finalValues = ValueCopy.Of(new ThrongValues(this, Type, 0));
        }

        private static void CheckPose(int result)
        {
            if (result == (int)NativeError.State)
            {
                throw new InvalidOperationException("Only the avatar has a predicted pose, and only while the client has a Predictor.");
            }
            NativeClient.Check(result);
        }
    }

    /// <summary>The avatar's fields after all inputs so far, or an entity's own fields while there are no such.</summary>
    internal sealed class PredictedSource : ValueSource
    {
        private readonly EntitySource _entity;

        internal PredictedSource(EntitySource entity)
            : base(entity.Native)
        {
            _entity = entity;
        }

        internal override ValueCopy? Copy => _entity.Copy;

        internal override IntPtr PointerFor(long version)
        {
            IntPtr own = _entity.Current.Values;
            IntPtr client = Native!.Pointer;
            IntPtr predicted = NativeMethods.throng_avatar(client) == _entity.Id ? NativeMethods.throng_predicted_fields(client) : default;
            // On the interpolated timeline, inputs may already move a next avatar, which can be of another type.
            bool isOfThisType = predicted != default
                && NativeMethods.throng_declaration_index(predicted) == NativeMethods.throng_declaration_index(own);
            return isOfThisType ? predicted : own;
        }
    }
}
