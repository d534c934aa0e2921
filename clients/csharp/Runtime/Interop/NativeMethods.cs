#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Throng.Interop
{
    /// <summary>
    /// The functions of throng.h, in its spelling. All but throng_pump need the lock of their <see cref="NativeClient"/>.
    /// </summary>
    internal static unsafe class NativeMethods
    {
        private const string Library = "throng";
        private const CallingConvention C = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_version();

        [DllImport(Library, CallingConvention = C)]
        internal static extern byte* throng_code_text(int code);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_create(IntPtr* client);

        [DllImport(Library, CallingConvention = C)]
        internal static extern void throng_destroy(IntPtr client);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_set_option(IntPtr client, int option, int value);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_set_via(IntPtr client, byte* ip, int port);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_claim_account_number(IntPtr client, byte* folder);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_require(IntPtr client, int section, byte* declaration, byte* field, byte* column, int kind);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_connect(IntPtr client, byte* token, int length);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_no_token(IntPtr client);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_leave(IntPtr client);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_update(IntPtr client);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_pump(NativeClient client);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_poll(IntPtr client, NativeEvent* next);

        [DllImport(Library, CallingConvention = C)]
        internal static extern double throng_gauge(IntPtr client, int gauge);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_send(IntPtr client, int channel, byte* bytes, int length);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_queued_bytes(IntPtr client, int channel);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_schema_at(IntPtr client, int section, int index, NativeDeclaration* declaration);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_layout_at(IntPtr layout, int index, NativeField* field);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_declaration_index(IntPtr values);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_set_timeline(IntPtr client, int timeline);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_find_entity(IntPtr client, long id, NativeEntity* entity);

        [DllImport(Library, CallingConvention = C)]
        internal static extern long throng_avatar(IntPtr client);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_changed_fields(IntPtr client, int* indices, int capacity);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_get_pose(IntPtr client, long id, int which, ThrongPose* pose);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_get_orientation(IntPtr client, long id, int which, ThrongOrientation* orientation);

        [DllImport(Library, CallingConvention = C)]
        internal static extern long throng_parent(IntPtr client, long id);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_estimate(IntPtr client, long id, double tick, ThrongPose* pose);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_anticipate(IntPtr client, long id, double x, double y, double z, double speed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr throng_input(IntPtr client);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_input_due(IntPtr client);

        [DllImport(Library, CallingConvention = C)]
        internal static extern long throng_send_input(IntPtr client);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_predict_by_steps(IntPtr client, int mode);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_next_step(IntPtr client, NativeStep* step);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_finish_step(IntPtr client, NativeStep* step);

        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr throng_predicted_fields(IntPtr client);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_begin_request_at(IntPtr client, int index, IntPtr* values);

        [DllImport(Library, CallingConvention = C)]
        internal static extern long throng_send_request(IntPtr client);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_get_whole_at(IntPtr values, int index, long* value);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_get_real_at(IntPtr values, int index, double* value);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_get_text_at(IntPtr values, int index, byte** text);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_get_list_at(IntPtr values, int index, int* numbers, int capacity);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_get_bytes_at(IntPtr values, int index, byte** bytes);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_row_count_at(IntPtr values, int index);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_get_row_at(IntPtr values, int index, int rowIndex, IntPtr* row);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_set_whole_at(IntPtr values, int index, long value);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_set_real_at(IntPtr values, int index, double value);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_set_text_at(IntPtr values, int index, byte* text);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_set_list_at(IntPtr values, int index, int* numbers, int count);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_set_bytes_at(IntPtr values, int index, byte* bytes, int length);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_resize_rows_at(IntPtr values, int index, int count);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int throng_edit_row_at(IntPtr values, int index, int rowIndex, IntPtr* row);
    }
}
