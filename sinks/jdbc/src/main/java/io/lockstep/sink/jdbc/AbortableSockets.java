package io.lockstep.sink.jdbc;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.SocketFactory;

/**
 * Sockets that can be closed while a write on them is stuck. Without a linger time, closing a TLS
 * socket waits for that write for ever. Public because the driver makes it by name.
 */
public final class AbortableSockets extends SocketFactory {
  private static final int LINGER_SECONDS = 1;

  @Override
  public Socket createSocket() throws IOException {
    return abortable(new Socket());
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return abortable(new Socket(host, port));
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return abortable(new Socket(host, port));
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return abortable(new Socket(host, port, local, localPort));
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    return abortable(new Socket(host, port, local, localPort));
  }

  private static Socket abortable(Socket socket) throws IOException {
    socket.setSoLinger(true, LINGER_SECONDS);
    return socket;
  }
}
