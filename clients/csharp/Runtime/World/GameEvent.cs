#nullable enable

namespace Throng
{
    /// <summary>Something that happened in the game. Its fields are valid only in the handler, unless it is copied.</summary>
    public readonly struct GameEvent
    {
        internal GameEvent(long tick, in ThrongValues values)
        {
            Tick = tick;
            Values = values;
        }

        /// <summary>The event's name in the schema.</summary>
        public string Name => Values.Layout.Name;

        /// <summary>The tick at which it happened.</summary>
        public long Tick { get; }

        /// <summary>Its fields.</summary>
        public ThrongValues Values { get; }

        /// <summary>Returns an event that can be kept.</summary>
        public GameEvent Copy() => new GameEvent(Tick, Values.Copy());
    }
}
