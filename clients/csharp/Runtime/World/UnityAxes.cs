#nullable enable
using System;
using System.Numerics;

namespace Throng
{
    /// <summary>
    /// Converts between Throng's axes, which are right-handed with z up, and Unity's, which are left-handed with y up.
    /// </summary>
    public static class UnityAxes
    {
        /// <summary>Returns the position as (x, z, y).</summary>
        public static Vector3 Position(in ThrongPose pose) => new Vector3((float)pose.X, (float)pose.Z, (float)pose.Y);

        /// <summary>Returns the rotation that points an object's forward axis, +z, the way that the entity faces.</summary>
        public static Quaternion Rotation(in ThrongOrientation orientation)
        {
            // Swapping two axes reverses every turn. The quarter turn about y takes Unity's forward axis to Throng's.
            var swapped = new Quaternion((float)-orientation.X, (float)-orientation.Z, (float)-orientation.Y, (float)orientation.W);
            return swapped * Quaternion.CreateFromAxisAngle(Vector3.UnitY, MathF.PI / 2);
        }

        /// <summary>Returns the heading of a direction on Unity's ground plane, for an input.</summary>
        public static double Heading(float x, float z) => Math.Atan2(z, x);
#if UNITY_2021_3_OR_NEWER

        /// <summary>Moves and turns a transform to where the entity should be drawn in this frame.</summary>
        public static void Follow(this UnityEngine.Transform transform, ThrongEntity entity)
        {
            Vector3 p = Position(entity.Pose);
            Quaternion r = Rotation(entity.Orientation);
            transform.SetPositionAndRotation(new UnityEngine.Vector3(p.X, p.Y, p.Z), new UnityEngine.Quaternion(r.X, r.Y, r.Z, r.W));
        }
#endif
    }
}
