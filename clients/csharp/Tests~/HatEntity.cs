using System;

namespace Throng.Generated.Track
{
    /// <summary>A game's own part of a generated class.</summary>
    public sealed partial class HatEntity
    {
        internal static bool IsFaulty { get; set; }

        internal string Prefab { get; } = IsFaulty ? throw new FormatException("no such prefab") : "hat";
    }
}
