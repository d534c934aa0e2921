#nullable enable
using System;

namespace Throng
{
    /// <summary>What a field holds.</summary>
    public enum FieldKind
    {
        /// <summary>A 64-bit integer within a range.</summary>
        Whole = 0,

        /// <summary>A real number within a range, rounded to a step.</summary>
        Real = 1,

        /// <summary>True or false.</summary>
        Flag = 2,

        /// <summary>An angle in radians.</summary>
        Angle = 3,

        /// <summary>A string of limited length.</summary>
        Text = 4,

        /// <summary>A list of 32-bit integers.</summary>
        List = 5,

        /// <summary>Bytes that the game gives a meaning to.</summary>
        Bytes = 6,

        /// <summary>Rows, each with the same columns.</summary>
        Rows = 7,
    }

    /// <summary>A part of the schema.</summary>
    public enum SchemaSection
    {
        /// <summary>The entity types.</summary>
        Types = 0,

        /// <summary>The input.</summary>
        Input = 1,

        /// <summary>The events.</summary>
        Events = 2,

        /// <summary>The requests.</summary>
        Requests = 3,

        /// <summary>The replies to the requests.</summary>
        Replies = 4,
    }

    /// <summary>What the entities of a type have besides fields and a pose on the ground.</summary>
    [Flags]
    public enum EntityTraits
    {
        /// <summary>None of these.</summary>
        None = 0,

        /// <summary>A z in its poses.</summary>
        Spatial = 1,

        /// <summary>A full orientation, and not only a heading.</summary>
        Oriented = 2,

        /// <summary>A parent, at times.</summary>
        Attachable = 4,
    }
}
