#nullable enable

namespace Throng
{
    /// <summary>How far a client has got, as of its last update.</summary>
    public enum ClientState
    {
        /// <summary>It has not been told to connect, or its connection has ended and no retry follows.</summary>
        Idle = 0,

        /// <summary>It is getting a token, trying the server, or waiting to retry.</summary>
        Connecting = 1,

        /// <summary>It can send messages.</summary>
        Connected = 2,

        /// <summary>It has the schema too, so it has entities, an input and requests.</summary>
        Joined = 3,
    }

    /// <summary>What carries the packets.</summary>
    public enum TransportKind
    {
        /// <summary>UDP, or TCP if that gets no answer.</summary>
        Auto = 0,

        /// <summary>UDP only.</summary>
        Udp = 1,

        /// <summary>TCP only.</summary>
        Tcp = 2,
    }

    /// <summary>Why a connection ended, or never began. Later releases may add codes.</summary>
    public enum EndCode
    {
        /// <summary>The client left.</summary>
        Left = 1,

        /// <summary>The connection was lost.</summary>
        ConnectionLost = 2,

        /// <summary>The other end was silent for too long.</summary>
        TimedOut = 3,

        /// <summary>More was sent than was taken in.</summary>
        TooSlow = 4,

        /// <summary>The game removed the player.</summary>
        Kicked = 5,

        /// <summary>The server is stopping.</summary>
        Shutdown = 6,

        /// <summary>The same player has connected again.</summary>
        Replaced = 7,

        /// <summary>One end broke the protocol.</summary>
        ProtocolError = 8,

        /// <summary>One end ran short of memory.</summary>
        Overloaded = 9,

        /// <summary>The server is full.</summary>
        ServerFull = 10,

        /// <summary>The game refused the player.</summary>
        Refused = 11,

        /// <summary>The server does not accept this version of the client.</summary>
        UpdateRequired = 12,

        /// <summary>The token has expired, has been used, or is not for this server.</summary>
        TokenRefused = 13,

        /// <summary>No server answered.</summary>
        NoAnswer = 14,

        /// <summary>The client could not get a token.</summary>
        NoToken = 15,

        /// <summary>The player has gone on to another server.</summary>
        Moved = 16,

        /// <summary>The server's schema lacks something that the generated code needs.</summary>
        WrongSchema = 17,

        /// <summary>The server gave a reason from a newer release.</summary>
        Unknown = 255,
    }

    /// <summary>What <see cref="ThrongClient.GetGauge"/> measures.</summary>
    public enum Gauge
    {
        /// <summary>The server's clock at the last update. It never runs backwards.</summary>
        ServerSeconds = 1,

        /// <summary>The round trip.</summary>
        RttSeconds = 2,

        /// <summary>How much the round trip varies.</summary>
        JitterSeconds = 3,

        /// <summary>The share of packets that are lost, from 0 to 1.</summary>
        Loss = 4,

        /// <summary>The rate at which the client sends.</summary>
        SentBytesPerSecond = 5,

        /// <summary>The rate at which the client receives.</summary>
        ReceivedBytesPerSecond = 6,

        /// <summary>The rate at which congestion control lets the client send.</summary>
        AllowedBytesPerSecond = 7,

        /// <summary>1 over TCP, and 0 over UDP.</summary>
        OverTcp = 8,

        /// <summary>How many connections there are, which is more than one near a cluster's frontier.</summary>
        Connections = 9,

        /// <summary>The server's ticks in a second.</summary>
        TickRate = 10,

        /// <summary>How far the world reaches from its origin.</summary>
        Extent = 11,

        /// <summary>The tick of the newest snapshot.</summary>
        SnapshotTick = 12,

        /// <summary>The tick that extrapolated poses are for.</summary>
        PresentTick = 13,

        /// <summary>The tick that interpolated poses are for.</summary>
        InterpolationTick = 14,

        /// <summary>The number of the latest input that the server has confirmed.</summary>
        ConfirmedInput = 15,

        /// <summary>The <see cref="Throng.Timeline"/> in force.</summary>
        Timeline = 16,
    }
}
