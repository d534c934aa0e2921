#nullable enable
using System;
using System.Runtime.InteropServices;

// The structs and constants of throng.h that the package does not show. A test compares them with the header.
namespace Throng.Interop
{
    internal enum NativeError
    {
        Argument = -1,
        Memory = -2,
        System = -3,
        State = -4,
        NotFound = -5,
        FieldKind = -6,
        Range = -7,
        TooLong = -8,
        Full = -9,
        BadToken = -10,
        UsedToken = -11,
    }

    internal enum NativeOption
    {
        Version = 1,
        Transport = 2,
        Retries = 3,
    }

    internal enum NativePredict
    {
        Off = 0,
        Pose = 1,
        Entity = 2,
    }

    internal enum NativeEventKind
    {
        Connected = 1,
        Ended = 2,
        TokenWanted = 3,
        Message = 4,
        World = 5,
        Entered = 6,
        Updated = 7,
        Left = 8,
        Game = 9,
        Reply = 10,
        Failure = 11,
        Reconciled = 12,
        Teleported = 13,
        Crossed = 14,
        StepsDue = 15,
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeEvent
    {
        public NativeEventKind Kind;
        public int Code;
        public long Entity;
        public long Number;
        public long Tick;
        public long Length;
        public byte* Bytes;
        public byte* Text;
        public IntPtr Values;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeEntity
    {
        public long Id;
        public long UpdatedTick;
        public long Role;
        public byte* Type;
        public IntPtr Values;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeDeclaration
    {
        public byte* Name;
        public IntPtr Layout;
        public long Traits;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeField
    {
        public byte* Name;
        public IntPtr Columns;
        public long Kind;
        public long IsOwnerOnly;
        public long Capacity;
        public long WholeMin;
        public long WholeMax;
        public double RealMin;
        public double RealMax;
        public double RealStep;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeStep
    {
        public ThrongPose Body;
        public ThrongOrientation Orientation;
        public double Seconds;
        public long Number;
        public long IsReplay;
        public long HasJumped;
        public IntPtr Input;
        public IntPtr Fields;
    }
}
