#nullable enable
using System;

namespace Throng
{
    /// <summary>The game refused a request, or the client could not send it or get its answer.</summary>
    public sealed class RequestFailedException : Exception
    {
        internal RequestFailedException(string request, string reason)
            : base($"The request {request} failed: {reason}")
        {
            Request = request;
            Reason = reason;
        }

        /// <summary>The request's name.</summary>
        public string Request { get; }

        /// <summary>Why it failed, in the game's own words if the game refused it.</summary>
        public string Reason { get; }
    }
}
