#nullable enable
using System;

namespace Throng
{
    /// <summary>One input's move of the avatar, which a predictor makes. The client reuses this object for every step.</summary>
    public sealed class PredictionStep
    {
        /// <summary>The avatar's pose, for the predictor to change.</summary>
        public ThrongPose Body;

        /// <summary>
        /// The avatar's full orientation, which the predictor may change with <see cref="ThrongClient.PredictsFields"/>. A
        /// change of it sets the heading.
        /// </summary>
        public ThrongOrientation Orientation;

        internal PredictionStep()
        {
        }

        /// <summary>The length of a tick.</summary>
        public double Seconds { get; internal set; }

        /// <summary>The input's number, which counts from 1.</summary>
        public long Number { get; internal set; }

        /// <summary>Whether the input is being applied again after a correction. Play no sounds for a replay.</summary>
        public bool IsReplay { get; internal set; }

        /// <summary>The avatar's fields, for the predictor to change. It needs <see cref="ThrongClient.PredictsFields"/>.</summary>
        public ThrongValues Fields => OpenFields ?? throw new InvalidOperationException("Set PredictsFields on the client to predict fields.");

        internal ThrongValues? OpenFields { get; set; }

        internal bool HasJumped { get; set; }

        /// <summary>Says that this move is a jump, so that the avatar is not drawn on the way.</summary>
        public void MarkJump() => HasJumped = true;
    }
}
