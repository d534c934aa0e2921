#nullable enable

namespace Throng
{
    /// <summary>The channels that a game has unless it declares its own.</summary>
    public static class Channels
    {
        /// <summary>A message may be lost, or overtaken.</summary>
        public const int Unreliable = 0;

        /// <summary>A message may be lost, and is dropped if a later one has arrived.</summary>
        public const int Sequenced = 1;

        /// <summary>Every message arrives, in any order.</summary>
        public const int Reliable = 2;

        /// <summary>Every message arrives, in order.</summary>
        public const int Ordered = 3;

        /// <summary>Like <see cref="Ordered"/>, for large messages that can wait.</summary>
        public const int Bulk = 4;
    }
}
