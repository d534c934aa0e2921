#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Throng.Interop
{
    /// <summary>
    /// Owns a throng_client, and is the lock for every use of it and of the pointers that it gives. The release takes
    /// that lock too, so memory is never freed under a caller. The pump thread holds a reference count instead.
    /// </summary>
    internal sealed unsafe class NativeClient : SafeHandle
    {
        /// <summary>The oldest THRONG_VERSION that has all that this package calls.</summary>
        internal const int VersionMin = 1000;

        internal NativeClient()
            : base(IntPtr.Zero, ownsHandle: true)
        {
            CheckLibrary();
            IntPtr created;
            Check(NativeMethods.throng_create(&created));
            SetHandle(created);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        internal IntPtr Pointer => IsClosed ? throw new ObjectDisposedException(nameof(ThrongClient)) : handle;

        /// <summary>Counts the polls, each of which ends the life of entities' pointers.</summary>
        internal long PollCount { get; private set; }

        internal TextCache Texts { get; } = new TextCache();

        internal static string TextOf(long code) => Utf8.Decode(NativeMethods.throng_code_text((int)code));

        /// <summary>Returns a result that is not an error, and throws the usual .NET exception for one that is.</summary>
        internal static long Check(long result) => result >= 0 ? result : throw ExceptionFor(result, TextOf(result));

        internal static Exception ExceptionFor(long error, string message)
        {
            switch ((NativeError)error)
            {
                case NativeError.Memory:
                    return new InsufficientMemoryException(message);
                case NativeError.System:
                case NativeError.State:
                case NativeError.Full:
                    return new InvalidOperationException(message);
                default:
                    return new ArgumentException(message);
            }
        }

        internal bool TryPoll(NativeEvent* next)
        {
            PollCount++;
            return NativeMethods.throng_poll(Pointer, next) == 1;
        }

        protected override bool ReleaseHandle()
        {
            lock (this)
            {
                NativeMethods.throng_destroy(handle);
            }
            return true;
        }

        private static void CheckLibrary()
        {
            const string Advice = " Build it with `throng natives`, and put it beside Throng.Client.dll or in Unity's Plugins.";
            int version;
            try
            {
                version = NativeMethods.throng_version();
            }
            catch (EntryPointNotFoundException)
            {
                version = 0;
            }
            catch (DllNotFoundException cause)
            {
                throw new DllNotFoundException("Throng's native library for this platform was not found." + Advice, cause);
            }
            if (version < VersionMin)
            {
                throw new DllNotFoundException("Throng's native library is older than this package." + Advice);
            }
        }
    }
}
