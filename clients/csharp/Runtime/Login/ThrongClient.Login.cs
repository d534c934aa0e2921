#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
using Throng.Interop;

namespace Throng
{
    // Gets a token for each attempt to connect. Update looks at the task, so nothing here runs on another thread.
    public unsafe partial class ThrongClient
    {
        /// <summary>The development login of a server on this machine with the default admin port.</summary>
        public const string DevelopmentLoginUrl = "http://127.0.0.1:17777/dev-login";

        private Uri _tokenUrl = new Uri(DevelopmentLoginUrl);
        private Task<byte[]>? _tokenTask;
        private CancellationTokenSource? _tokenCancellation;
        private string? _tokenFailure;
        private bool _isTokenRefused;

        /// <summary>Where to POST <see cref="Credential"/> for each token. Plain http is refused unless the host is loopback.</summary>
        public string TokenUrl
        {
            get => _tokenUrl.OriginalString;
            set => _tokenUrl = TokenFetcher.ParseUrl(value);
        }

        /// <summary>
        /// The body of the POST, such as a session ticket. With none and a loopback URL, the client sends its
        /// <see cref="DevelopmentAccount"/>.
        /// </summary>
        public string? Credential { get; set; }

        /// <summary>More headers for the POST, such as Authorization. A Content-Type replaces the default one.</summary>
        public IDictionary<string, string> TokenHeaders { get; } = new Dictionary<string, string>(StringComparer.OrdinalIgnoreCase);

        /// <summary>
        /// The game's own way to get a token, in place of <see cref="TokenUrl"/>. It is called on the game's thread for each
        /// attempt, and must give a new token each time. If it throws, the attempt ends with the exception's message.
        /// </summary>
        public Func<CancellationToken, Task<byte[]>>? TokenProvider { get; set; }

        /// <summary>
        /// The account that the client has taken for the development login, such as csharp1, or null if it has taken none.
        /// It has the lowest number that no other live client of this user has.
        /// </summary>
        public string? DevelopmentAccount { get; private set; }

        private void AskForToken()
        {
            var cancellation = new CancellationTokenSource();
            _tokenCancellation = cancellation;
            Task<byte[]> task;
            try
            {
                task = (TokenProvider ?? CreateFetcher())(cancellation.Token)
                    ?? throw new InvalidOperationException("the token provider returned null");
            }
            catch (Exception failure)
            {
                task = Task.FromException<byte[]>(failure);
            }
            // The game's provider may have left, or disposed the client.
            if (_tokenCancellation == cancellation)
            {
                _tokenTask = task;
            }
        }

        private Func<CancellationToken, Task<byte[]>> CreateFetcher()
        {
            bool usesAccount = string.IsNullOrEmpty(Credential) && TokenFetcher.IsLoopback(_tokenUrl);
            var fetcher = new TokenFetcher(_tokenUrl, usesAccount ? ClaimAccount() : Credential ?? "", TokenHeaders);
            // Even starting a request can block, to look for a proxy.
            return cancellation => Task.Run(() => fetcher.FetchAsync(cancellation), cancellation);
        }

        private string ClaimAccount()
        {
            string data = Environment.GetFolderPath(Environment.SpecialFolder.LocalApplicationData, Environment.SpecialFolderOption.DoNotVerify);
            string folder = Directory.CreateDirectory(Path.Combine(data, "throng", "csharp")).FullName;
            fixed (byte* path = Utf8.Encode(folder))
            {
                int number = NativeMethods.throng_claim_account_number(_native.Pointer, path);
                if (number < 0)
                {
                    throw new IOException($"could not lock a file for a development account in {folder}: set Credential");
                }
                return DevelopmentAccount = "csharp" + number.ToString(CultureInfo.InvariantCulture);
            }
        }

        private void UseTokenIfReady()
        {
            if (_tokenTask == null || !_tokenTask.IsCompleted)
            {
                return;
            }
            Task<byte[]> task = _tokenTask;
            _tokenTask = null;
            _tokenCancellation?.Dispose();
            _tokenCancellation = null;
            if (task.IsCompletedSuccessfully)
            {
                int result = StartAttempt(task.Result);
                _tokenFailure = result < 0 ? NativeClient.TextOf(result) : null;
            }
            else
            {
                _tokenFailure = task.Exception?.InnerException?.Message ?? "getting a token was cancelled";
            }
            if (_tokenFailure != null)
            {
                NativeClient.Check(NativeMethods.throng_no_token(_native.Pointer));
            }
            _isTokenRefused = task.Exception?.InnerException is TokenFetcher.RefusedException;
            if (_isTokenRefused)
            {
                // Leaving stops the retries. OnEnded still gives the refusal as the cause.
                NativeClient.Check(NativeMethods.throng_leave(_native.Pointer));
            }
        }

        private int StartAttempt(ReadOnlySpan<byte> token)
        {
            fixed (byte* bytes = &Spans.Start(token))
            {
                return token.IsEmpty ? (int)NativeError.BadToken : NativeMethods.throng_connect(_native.Pointer, bytes, token.Length);
            }
        }

        /// <summary>This runs the game's cancellation callbacks, so call it last.</summary>
        private void StopAskingForToken()
        {
            using CancellationTokenSource? cancellation = _tokenCancellation;
            _tokenCancellation = null;
            _tokenTask = null;
            cancellation?.Cancel();
        }
    }
}
