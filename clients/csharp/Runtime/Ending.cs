#nullable enable

namespace Throng
{
    /// <summary>How a connection, or an attempt at one, ended.</summary>
    public sealed class Ending
    {
        internal Ending(EndCode code, string text, bool willRetry)
        {
            Code = code;
            Text = text;
            WillRetry = willRetry;
        }

        /// <summary>The reason, for programs.</summary>
        public EndCode Code { get; }

        /// <summary>The reason, for people. It may come from the server, so show it as plain text.</summary>
        public string Text { get; }

        /// <summary>Whether the client will get a new token and try again by itself.</summary>
        public bool WillRetry { get; }

        /// <inheritdoc/>
        public override string ToString() => $"{Code}: {Text}{(WillRetry ? " (will retry)" : "")}";
    }
}
