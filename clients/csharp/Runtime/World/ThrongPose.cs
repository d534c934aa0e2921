#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Throng
{
    /// <summary>Where an entity is and how it moves, in the game's own units and axes, of which z is up.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct ThrongPose
    {
        /// <summary>The position.</summary>
        public double X, Y, Z;

        /// <summary>The velocity, in units a second.</summary>
        public double VelocityX, VelocityY, VelocityZ;

        /// <summary>The heading, in radians from the x axis towards the y axis.</summary>
        public double Heading;

        /// <summary>Returns the length of the straight line to another position.</summary>
        public readonly double DistanceTo(in ThrongPose other)
        {
            double x = other.X - X, y = other.Y - Y, z = other.Z - Z;
            return Math.Sqrt((x * x) + (y * y) + (z * z));
        }

        /// <summary>Returns the heading that leads to another position.</summary>
        public readonly double HeadingTo(in ThrongPose other) => Math.Atan2(other.Y - Y, other.X - X);

        /// <inheritdoc/>
        public override readonly string ToString() => FormattableString.Invariant($"({X:0.###}, {Y:0.###}, {Z:0.###})");
    }

    /// <summary>The unit quaternion that turns the world's axes into an entity's own, of which x points forward.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct ThrongOrientation
    {
        /// <summary>A component of the quaternion.</summary>
        public double X, Y, Z, W;
    }
}
