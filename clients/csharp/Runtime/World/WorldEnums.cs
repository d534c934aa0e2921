#nullable enable

namespace Throng
{
    /// <summary>What an entity is to this player.</summary>
    public enum EntityRole
    {
        /// <summary>It is another player's, or nobody's.</summary>
        Others = 0,

        /// <summary>The player owns it, and gets its owner-only fields.</summary>
        Owned = 1,

        /// <summary>It is the player's own entity, which inputs move.</summary>
        Avatar = 2,
    }

    /// <summary>Why an entity left.</summary>
    public enum LeaveReason
    {
        /// <summary>The game removed it.</summary>
        Despawned = 1,

        /// <summary>The player can no longer see it.</summary>
        OutOfView = 2,

        /// <summary>The player has gone to another world.</summary>
        Teleported = 3,

        /// <summary>The connection has ended.</summary>
        Disconnected = 4,
    }

    /// <summary>The moment that a pose is for.</summary>
    public enum PoseKind
    {
        /// <summary>The newest snapshot's tick.</summary>
        Latest = 0,

        /// <summary>The recent past, which is more accurate than extrapolating.</summary>
        Interpolated = 1,

        /// <summary>The present. Corrections are smoothed, and the avatar is predicted.</summary>
        Extrapolated = 2,

        /// <summary>The avatar after all the inputs so far, with no smoothing. It needs a predictor.</summary>
        Predicted = 3,
    }

    /// <summary>The moment that the game shows. It decides when changes are reported, and how far back hit tests go.</summary>
    public enum Timeline
    {
        /// <summary>The recent past. A change waits until the poses have reached its tick.</summary>
        Interpolated = 1,

        /// <summary>The present. A change is reported as soon as it arrives.</summary>
        Extrapolated = 2,
    }
}
