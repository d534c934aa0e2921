using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net.Http;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using Throng.Generated.Track;

namespace Throng.Tests
{
    internal static class TokenTests
    {
        public static void TheCredentialAndHeadersArePostedAndTheAnswerIsUsed()
        {
            using var login = new MockLogin("200 OK", FetchRealToken());
            using var client = new TrackClient { TokenUrl = login.Url + "?realm=2", Credential = "ticket" };
            client.TokenHeaders["Authorization"] = "Bearer abc";
            client.Join();
            string request = login.Requests.Single();
            Check.That(request.StartsWith("POST /login?realm=2 ") && request.EndsWith("\r\n\r\nticket"), request);
            Check.Contains("Authorization: Bearer abc\r\n", request);
            Check.Contains("Content-Type: application/x-throng-login\r\n", request);
            Check.Equal(null, client.DevelopmentAccount);

            client.Leave();
            client.UntilEnded();
            client.TokenHeaders["content-type"] = "application/json";
            Check.Contains("tried before", FailureOf(client));
            Check.Contains("Content-Type: application/json\r\n", login.Requests.Last());
        }

        public static void ARefusalShowsTheServicesReasonButNotTheQuery()
        {
            using var login = new MockLogin("403 Forbidden", Encoding.UTF8.GetBytes("banned\nuntil May" + new string('!', 5000)));
            string text = FailureOf(login.Url + "?secret=1");
            Check.Contains(login.Url + " answered 403: banned until May!", text);
            Check.That(text.Length < 400, text);

            using TrackClient client = Clients.Create();
            client.Credential = new string('x', 25);
            Check.Contains("24 bytes", FailureOf(client));
        }

        public static void OnlyARefusalIsNotRetried()
        {
            using var client = new TrackClient { Credential = "ticket" };
            foreach (int status in new[] { 400, 401, 403, 429, 503 })
            {
                using var login = new MockLogin(status + " No", Encoding.UTF8.GetBytes("no"));
                client.TokenUrl = login.Url;
                client.Connect();
                Ending ending = client.UntilEnded();
                Check.Equal((EndCode.NoToken, $"{login.Url} answered {status}: no", status > 403), (ending.Code, ending.Text, ending.WillRetry));
                if (ending.WillRetry)
                {
                    client.Leave();
                    Check.Equal(EndCode.Left, client.UntilEnded().Code);
                }
                Check.Equal(ClientState.Idle, client.State);
            }
        }

        public static void TheSampleLoginServiceTakesASecretButNotADevelopmentAccount()
        {
            using var client = new Generated.Kinds.KindsClient { TokenUrl = Program.Setting("sample"), Credential = "csharp1" };
            Check.Contains("a secret of 16 to 256 bytes", FailureOf(client));
            client.Credential = Convert.ToBase64String(Guid.NewGuid().ToByteArray());
            client.Connect();
            client.Until(() => client.State == ClientState.Joined);
        }

        public static void AFailureToReachTheDevelopmentLoginSaysWhatToRun()
        {
            using var login = new MockLogin("not a status", Array.Empty<byte>());
            string text = FailureOf($"http://127.0.0.1:{login.Port}/dev-login");
            Check.Contains($"Is `throng serve` running? `demo` and `cluster` need `--admin-port {login.Port}`.", text);
        }

        public static void AnAnswerThatIsNotATokenIsRefusedWithoutBeingReadToItsEnd()
        {
            using var oversized = new MockLogin("200 OK", new byte[3000], statedLength: 1 << 30);
            using var small = new MockLogin("200 OK", new byte[2047]);
            using var malformed = new MockLogin("200 OK", new byte[2048]);
            Check.Contains("did not answer with the 2,048 bytes", FailureOf(oversized.Url));
            Check.Contains("did not answer with the 2,048 bytes", FailureOf(small.Url));
            Check.Contains("that is not the 2,048 bytes of a connect token", FailureOf(malformed.Url));
        }

        public static void ARedirectIsNotFollowed()
        {
            using var target = new MockLogin("200 OK", new byte[2048]);
            using var login = new MockLogin("307 Temporary Redirect\r\nLocation: " + target.Url, Array.Empty<byte>());
            Check.Contains("answered 307", FailureOf(login.Url));
            Check.Equal(0, target.ConnectionCount);
        }

        /// <summary>The property refuses these, and the client is never told to connect.</summary>
        public static void PlainHttpIsForLoopbackOnly()
        {
            using var login = new MockLogin(null, Array.Empty<byte>());
            using var client = new ThrongClient { TokenUrl = login.Url };
            foreach (string host in new[] { "login.invalid", "127.0.0.1.invalid", "localhost.invalid", "127.0.0.1@login.invalid", "0.0.0.0" })
            {
                Check.Throws<ArgumentException>(() => client.TokenUrl = $"http://{host}:{login.Port}/", "must be https");
            }
            Check.Throws<ArgumentException>(() => client.TokenUrl = "/dev-login", "whole https or http URL");
            Check.Equal((login.Url, 0), (client.TokenUrl, login.ConnectionCount));
            Array.ForEach(new[] { "https://login.invalid/", "http://LOCALHOST/", "http://[::1]/" }, url => client.TokenUrl = url);
        }

        public static void AHeaderCannotAddALine()
        {
            using var login = new MockLogin(null, Array.Empty<byte>());
            using var client = new ThrongClient { TokenUrl = login.Url, Credential = "ticket" };
            client.TokenHeaders["X-Name"] = "a\r\nX-Admin: 1";
            Check.Contains("line break", FailureOf(client));
            Check.Equal(0, login.ConnectionCount);
        }

        public static void AProviderIsAskedAgainUntilTheRetriesRunOut()
        {
            var endings = new List<string>();
            using var client = new TrackClient { Retries = 1, TokenProvider = _ => throw new IOException("offline") };
            client.Ended += ending => endings.Add(ending.ToString());
            client.Connect();
            client.Until(() => client.State == ClientState.Idle);
            Check.Items(new[] { "NoToken: offline (will retry)", "NoToken: offline" }, endings);

            int askedCount = 0;
            client.TokenProvider = _ => Task.FromResult(++askedCount == 1 ? Array.Empty<byte>() : FetchRealToken());
            client.Join();
            Check.Equal(2, askedCount);
        }

        public static void LeavingOrDisposingCancelsTheWaitForAToken()
        {
            CancellationToken asked = default;
            using var client = new ThrongClient();
            client.TokenProvider = cancellation =>
            {
                asked = cancellation;
                return new TaskCompletionSource<byte[]>().Task;
            };
            client.Connect();
            client.Leave();
            client.Leave();
            Ending ending = client.UntilEnded();
            Check.Equal((EndCode.Left, false, true), (ending.Code, ending.WillRetry, asked.IsCancellationRequested));
            client.Connect();
            Check.That(!asked.IsCancellationRequested);
            client.Dispose();
            Check.That(asked.IsCancellationRequested);
        }

        internal static string FailureOf(string url)
        {
            using var client = new ThrongClient { TokenUrl = url, Credential = "ticket" };
            return FailureOf(client);
        }

        private static string FailureOf(ThrongClient client)
        {
            client.Retries = 0;
            client.Connect();
            Ending ending = client.UntilEnded();
            Check.Equal(EndCode.NoToken, ending.Code);
            return ending.Text;
        }

        private static byte[] FetchRealToken()
        {
            using var http = new HttpClient(new HttpClientHandler { UseProxy = false });
            using var account = new StringContent(Guid.NewGuid().ToString("N").Substring(0, 20));
            account.Headers.ContentType = new System.Net.Http.Headers.MediaTypeHeaderValue("application/x-throng-login");
            return http.PostAsync(Program.Setting("track"), account).Result.Content.ReadAsByteArrayAsync().Result;
        }
    }

    /// <summary>This waits for the whole time-out, so it runs in a process of its own beside the other tests.</summary>
    internal static class TokenTimeoutTests
    {
        public static void AServiceThatStopsAnsweringIsGivenUp()
        {
            using var silent = new MockLogin(null, Array.Empty<byte>());
            using var stalled = new MockLogin("200 OK", new byte[100], statedLength: 2048);
            var failures = new[] { silent, stalled }
                .Select(login => Task.Factory.StartNew(() => TokenTests.FailureOf(login.Url), TaskCreationOptions.LongRunning))
                .ToList();
            failures.ForEach(failure => Check.Contains("no answer in 10 s", failure.Result));
        }
    }
}
